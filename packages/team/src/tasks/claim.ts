import type { AgentRecord, AgentState, TaskRecord } from "@squad/registry";
import { actAs } from "../agents/agents.ts";
import { type Change, findTask } from "../change.ts";
import { type HeldFiles, type Overlap, overlapsWith, readClaims } from "../files/claimed-files.ts";
import { declaredFiles, type FilesOf } from "../files/project-files.ts";
import { readWorkspaceHeads } from "../files/workspace.ts";
import type { TeamOptions } from "../options.ts";
import { TeamError, TeamRefusal } from "../team-error.ts";
import { FINISHED, isClaimed, isFinished, isReserved, isWork, NOT_WORK } from "./kinds.ts";
import { graphsIn } from "./readiness.ts";
import { freeAgent } from "./release.ts";
import { deferredUntil, describeTask, type Task } from "./task.ts";
import type { TaskGraph } from "./task-graph.ts";

// The first candidate is usually the one.
const FIRST_PAGE = 1;

export interface ClaimRequest {
  agent: string;
  /** Default: the task that a plan gave the agent, else the most urgent ready one whose files nobody holds. */
  id?: string | undefined;
  /** With `id`: take it even if it is not ready or someone else holds it. */
  force?: boolean | undefined;
}

export interface Claim {
  task: Task;
  /** Claimed work on the same files. Only a claim by id can have any. */
  overlaps: Overlap[];
}

export async function claimTask(options: TeamOptions, { agent: name, id, force }: ClaimRequest): Promise<Claim> {
  const heads = await readWorkspaceHeads(options, [name]);
  return actAs(options, name, async (change, agent, wasDead) => {
    const filesOf = declaredFiles(options);
    const claims = await readClaims(change.writer, filesOf);
    const wanted = id ?? agent.task;
    const task =
      wanted === null
        ? await nextTask(change, name, filesOf, claims)
        : await namedTask(change, agent, wanted, { force: force === true && id !== undefined, wasDead });
    const claimed = await giveTask(change, agent, task, { state: "working", base: heads.get(name) });
    const others = claims.filter((claim) => claim.task !== task.id);
    return { task: describeTask(claimed, filesOf), overlaps: overlapsWith(others, filesOf(task)) };
  });
}

/** `base` is the commit that the agent's workspace is at, from which its changes are counted. */
export async function giveTask(
  change: Change,
  agent: AgentRecord,
  task: TaskRecord,
  { state, base }: { state: AgentState; base: string | undefined },
): Promise<TaskRecord> {
  if (agent.task !== task.id) {
    freeAgent(change, change.holderOf(task.id));
    const from = isClaimed(task) && task.assignee !== agent.name ? task.assignee : null;
    change.log("task-claimed", { task: task.id, agent: agent.name, data: { from, base: base ?? null } });
  }
  change.updateAgent(agent, { task: task.id, state, lastActivity: change.now });
  return change.updateTask(task, { status: "in_progress", assignee: agent.name });
}

/** An agent may claim its own task again if a plan gave it, or if it died holding it. */
async function namedTask(
  change: Change,
  agent: AgentRecord,
  id: string,
  { force, wasDead }: { force: boolean; wasDead: boolean },
): Promise<TaskRecord> {
  const task = await findTask(change.writer, id);
  if (!isWork(task)) {
    const isPinned = task.status === "pinned" || task.holds?.pinned;
    const cause = task.holds?.template ? "it is a template" : isPinned ? "it is pinned" : `its type is ${task.type}`;
    throw new TeamError("bad-input", `${id} is not a task to work on (${cause}). Claim another.`);
  }
  if (agent.task === id && (force || wasDead || agent.state === "spawning" || agent.state === "running")) return task;
  if (agent.task) {
    const fix = `When it is finished, run: squad task close ${agent.task} --agent ${agent.name}`;
    throw new TeamRefusal("agent-busy", `${agent.name} already holds ${agent.task}. ${fix}`);
  }
  if (isFinished(task)) {
    throw new TeamRefusal("task-not-ready", `${id} is closed. To work on it again, run: squad task reopen ${id}`);
  }
  if (force || change.holderOf(id)?.state === "dead") return task;
  if (isClaimed(task)) {
    throw new TeamRefusal("task-taken", `${id} is claimed by ${task.assignee ?? "someone else"}. Claim another task.`);
  }
  if (isReserved(task, [agent.name])) {
    throw new TeamRefusal("task-taken", `${id} is assigned to ${task.assignee}. Claim another task, or add --force.`);
  }
  const cause = whyNotReady(await graphsIn(change.writer)([task]), task);
  if (cause) throw new TeamRefusal("task-not-ready", `${id} ${cause}. Claim another task, or add --force.`);
  return task;
}

function whyNotReady(graph: TaskGraph, task: TaskRecord): string | null {
  const waits = graph.prerequisitesOf(task.id).map((other) => other.id);
  if (waits.length > 0) {
    return `waits for ${waits.slice(0, 5).join(", ")}${waits.length > 5 ? ` and ${waits.length - 5} more` : ""}`;
  }
  const [hold, deferrer] = [graph.holdOn(task), graph.deferrerOf(task.id)];
  if (hold !== "deferred" || !deferrer) return hold && `is ${hold}`;
  const until = deferredUntil(deferrer);
  return `${deferrer.id === task.id ? "" : `is in ${deferrer.id}, which `}is deferred${until ? ` until ${until}` : ""}`;
}

async function nextTask(change: Change, agent: string, filesOf: FilesOf, claims: HeldFiles[]): Promise<TaskRecord> {
  const session = change.openSession?.id;
  const graphOf = graphsIn(change.writer);
  const filter = { session, notTypes: NOT_WORK, finishedStatuses: FINISHED };
  let overlapping = false;
  for (let offset = 0, limit = FIRST_PAGE; ; offset += limit, limit *= 8) {
    const page = await change.writer.candidates({ ...filter, offset, limit });
    const work = page.filter((task) => isWork(task) && !isReserved(task, [agent]));
    const free = work.filter((task) => overlapsWith(claims, filesOf(task)).length === 0);
    overlapping ||= free.length < work.length;
    const graph = await graphOf(free);
    const ready = free.find((task) => graph.isReady(task));
    if (ready) return ready;
    if (page.length < limit) break;
  }
  const cause = overlapping ? " without touching files that a claimed task holds" : "";
  const dead = change.agents().find((agent) => agent.state === "dead" && agent.task);
  const fix = dead
    ? `${dead.name} is dead: to take over its task, claim ${dead.task} by its id.`
    : "To see what is left, run: squad task list";
  throw new TeamRefusal("nothing-ready", `No task${session ? " of the saved plan" : ""} can start now${cause}. ${fix}`);
}
