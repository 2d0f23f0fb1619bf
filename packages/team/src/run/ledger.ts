import { randomBytes } from "node:crypto";
import type { AgentRecord, StoredRunCondition, TaskRecord } from "@squad/registry";
import { type RunLogEvent, type RunState, type RunStep, reduceRun, type TaskProgress, taskOf } from "@squad/run";
import type { Change } from "../change.ts";
import { endSessionIfDone } from "../sessions.ts";
import { giveTask } from "../tasks/claim.ts";
import { isClaimed, isFinished } from "../tasks/kinds.ts";
import { freeAgent, releaseTask } from "../tasks/release.ts";
import { newTask } from "../tasks/task.ts";
import { endingOf } from "./outcomes.ts";
import { writableRuns } from "./run-store.ts";
import { packStep } from "./shared-lists.ts";
import { eventOf, type RunData } from "./stored-runs.ts";

export interface LedgerOptions extends Pick<StoredRunCondition, "owner"> {
  data: RunData;
  /** The folder that an agent works in, if that is on this machine. */
  folderOf?: ((agent: string) => string | null) | undefined;
}

/**
 * Adds steps to a run's log, and in the same transaction brings the team's tasks and agents in line with them, so
 * that `watch`, `score`, `wobble` and `report` show the run. Null if the log has moved on, or has another owner.
 */
export async function record(
  change: Change,
  before: RunState,
  steps: RunStep[],
  options: LedgerOptions,
): Promise<RunLogEvent[] | null> {
  const runs = writableRuns(change.writer);
  const { cursor, owner } = (await runs.get(before.name)) ?? {};
  if (cursor !== before.cursor || (options.owner !== undefined && owner !== options.owner)) return null;
  const admitted: RunStep[] = [];
  for (const step of steps) admitted.push(await admit(change, before, step));
  const events = ((await runs.append(before.name, admitted.map(packStep))) ?? []).map(eventOf);
  let run = before;
  for (const event of events) {
    const next = reduceRun(run, [event]);
    await new Entry(change, next, options).make(event, run);
    run = next;
  }
  return events;
}

/** A step as it is stored: an attempt needs its claim, and a follow-up gets its task. */
async function admit(change: Change, run: RunState, step: RunStep): Promise<RunStep> {
  if (step.type === "follow-up") return { ...step, id: await addFollowUp(change, step.title, step.task) };
  if (step.type !== "attempt-started") return step;
  const agent = change.agentOrNew(step.agent);
  if (agent.task !== null && agent.task !== step.task)
    return { type: "agents-changed", agents: run.agents.filter(({ name }) => name !== agent.name) };
  const [stored] = await change.writer.tasks({ ids: [step.task] });
  const reason = obstacleTo(change, stored, taskOf(run, step.task) as TaskProgress);
  return reason === null ? step : { type: "stopped", task: step.task, cause: "waiting", reason };
}

function obstacleTo(change: Change, stored: TaskRecord | undefined, task: TaskProgress): string | null {
  if (!stored || stored.status === "tombstone") return "It was deleted.";
  // One that this run has begun was closed by its own worker, or has been sent back since it merged.
  if (isFinished(stored))
    return task.attempt > 0 || task.messages.length > 0 ? null : "It was closed outside this run.";
  if (!isClaimed(stored) || isOwnClaim(change, stored, task)) return null;
  return `It is claimed by ${stored.assignee ?? "someone else"}. To free it: squad task reopen ${stored.id}`;
}

function isOwnClaim(change: Change, stored: TaskRecord, { agent, id }: TaskProgress): boolean {
  return (
    isClaimed(stored) && agent !== null && stored.assignee === agent && (change.holderOf(id)?.name ?? agent) === agent
  );
}

function setbacksOf({ steps }: TaskProgress): number {
  return steps.filter(({ state, setback }) => setback && state !== "stopped").length;
}

async function addFollowUp(change: Change, title: string, foundBy: string): Promise<string> {
  const { writer, now } = change;
  const id = `sq-${randomBytes(4).toString("hex")}`;
  await writer.putTasks([{ ...newTask(id, title, (await writer.lastPosition()) + 1, now), labels: ["follow-up"] }]);
  await writer.putDetails([{ id, description: `Found while working on ${foundBy}.`, source: null, tracked: null }]);
  change.log("task-created", { task: id });
  return id;
}

/** What one event changes in the team's records. */
class Entry {
  constructor(
    private readonly change: Change,
    private readonly run: RunState,
    private readonly options: LedgerOptions,
  ) {}

  async make(event: RunLogEvent, before: RunState): Promise<void> {
    const { run } = this;
    if (event.type === "planned") return;
    if (event.type === "started") this.#log("run-started", {});
    for (const [index, task] of run.tasks.entries()) {
      const was = before.tasks[index] as TaskProgress;
      if (task === was) continue;
      if (task.steps.length > was.steps.length) await this.#move(task, was);
      else if (was.preparing && !task.preparing) this.#enterWorktree(task);
      const drift = task.drift.filter((file) => !was.drift.includes(file));
      if (drift.length > 0) this.#log("drift", { files: drift }, task);
    }
    if (event.type === "ended") await this.#end();
  }

  async #move(task: TaskProgress, was: TaskProgress): Promise<void> {
    const { change, run } = this;
    const { state } = task;
    if (was.state === "working") this.#leave(task, was);
    if (!["working", "merged", "failed", "stopped"].includes(state) && was.state !== "merged") return;
    const [stored] = await change.writer.tasks({ ids: [task.id] });
    if (!stored || stored.status === "tombstone") return;
    if (state === "working") {
      const agent = change.hear(change.agentOrNew(task.agent as string));
      // A task counts as one blocker however often it is sent back, and as resolved once it merges.
      const wasCounted = task.steps.at(-3)?.state === "failed" && task.steps.at(-4)?.state === "working";
      const isStuck = task.setback !== null && setbacksOf(task) === 1 && !wasCounted;
      await giveTask(change, agent, stored, { state: isStuck ? "stuck" : "working", base: run.tip });
    } else if (state === "merged") await this.#close(task, stored);
    else if (was.state === "merged" || (state === "failed" && stored.commit === null)) await this.#reopen(task, stored);
    if (state === "failed" || state === "stopped") await this.#release(task, stored);
    if (["merged", "failed", "stopped"].includes(state)) this.#logEnding(task);
  }

  #enterWorktree({ agent }: TaskProgress): void {
    const workspace = agent === null ? null : this.options.folderOf?.(agent);
    if (workspace) this.change.updateAgent(this.change.agent(agent as string), { workspace });
  }

  /** The agent is free, and the task stays in progress. */
  #leave(task: TaskProgress, was: TaskProgress): void {
    const { change } = this;
    const agent: AgentRecord = change.hear(change.agentOrNew(was.agent as string));
    change.updateAgent(agent, { workspace: new Map(this.options.data.workspaces).get(agent.name) ?? null });
    if (agent.task !== task.id) return;
    if (task.state === "failed" && setbacksOf(task) === 1) change.updateAgent(agent, { state: "stuck" });
    freeAgent(change, agent);
  }

  async #close(task: TaskProgress, stored: TaskRecord): Promise<void> {
    const { id, commit, agent } = task;
    const { change } = this;
    if (stored.commit === commit) return;
    const assignee = agent ?? stored.assignee;
    await change.updateTask(stored, { status: "closed", closedAt: change.now, assignee, commit });
    const data = { commit, ...(setbacksOf(task) > 0 && { recovered: true }) };
    if (stored.status !== "closed") change.log("task-closed", { task: id, agent: assignee, data });
    freeAgent(change, change.holderOf(id));
    await endSessionIfDone(change);
  }

  /** Also where a worker has closed the task itself, and then failed. */
  async #reopen({ id, agent }: TaskProgress, stored: TaskRecord): Promise<void> {
    if (stored.status !== "closed") return;
    await this.change.updateTask(stored, { status: "open", assignee: null, closedAt: null, commit: null });
    this.change.log("task-reopened", { task: id, agent, data: { byRun: true } });
  }

  /** Someone else's claim stands. */
  async #release(task: TaskProgress, stored: TaskRecord): Promise<void> {
    if (isOwnClaim(this.change, stored, task)) await releaseTask(this.change, stored);
  }

  async #end(): Promise<void> {
    const { change, run } = this;
    const left = run.tasks.filter(({ state }) => !["merged", "failed", "stopped"].includes(state));
    for (const stored of await change.writer.tasks({ ids: left.map(({ id }) => id) })) {
      const task = taskOf(run, stored.id) as TaskProgress;
      if (task.attempt > 0 && stored.commit === null) await this.#reopen(task, stored);
      await this.#release(task, stored);
    }
    for (const task of left) this.#logEnding(task);
    this.#log("run-ended", { interrupted: run.interrupted });
  }

  #logEnding(task: TaskProgress): void {
    const { status, reason, branch } = endingOf(this.run, task);
    this.#log("run-task", { status, reason, branch, run: this.run.branch }, task);
  }

  #log(
    type: "run-started" | "run-ended" | "run-task" | "drift",
    data: Record<string, unknown>,
    task?: TaskProgress,
  ): void {
    const about = task ? { task: task.id, agent: task.agent, data } : { data: { branch: this.run.branch, ...data } };
    this.change.log(type, { ...about, session: this.options.data.session ?? this.change.session?.id ?? null });
  }
}
