import { isDeepStrictEqual } from "node:util";
import type { TaskRecord, TeamEvent, TeamReader } from "@squad/registry";
import { type RunState, type RunStep, type TaskProgress, taskOf } from "@squad/run";
import { isClaimed, isFinished } from "../tasks/kinds.ts";
import { graphsIn } from "../tasks/readiness.ts";
import { type LoadedRun, withKeys } from "./load-run.ts";

const REPLANNING = ["task-created", "task-updated", "tasks-imported"];
const ABOUT_A_TASK = ["task-closed", "task-reopened", "task-released", "task-claimed"];

/** Whether the team's log says that the plan may have changed. */
export function changesPlan(run: RunState, events: readonly TeamEvent[]): boolean {
  return events.some(
    ({ type, task }) => REPLANNING.includes(type) || (ABOUT_A_TASK.includes(type) && !taskOf(run, task ?? "")),
  );
}

/** Stored tasks that have joined the targets, and what has changed of those not yet begun. Files are not read anew. */
export function replanned(run: RunState, { tasks, fromFiles }: LoadedRun): RunStep[] {
  const changed = tasks.filter((task) => {
    const known = taskOf(run, task.id);
    if (!known) return !fromFiles.has(task.id);
    if (known.attempt > 0) return false;
    if (fromFiles.has(task.id)) return known.title === task.title && known.hold !== task.hold;
    return !isDeepStrictEqual({ ...known, ...task }, known);
  });
  return changed.length > 0 ? [{ type: "planned", tasks: withKeys(run, changed), removed: [] }] : [];
}

/** The steps that follow from what others have done to the run's tasks and agents. */
export async function reactTo(reader: TeamReader, run: RunState, events: readonly TeamEvent[]): Promise<RunStep[]> {
  const isImported = events.some(({ type }) => type === "tasks-imported" || type === "task-updated");
  const named = events.flatMap(({ type, task }) => (task !== null && ABOUT_A_TASK.includes(type) ? task : []));
  const tasks = isImported ? run.tasks : [...new Set(named)].flatMap((id) => taskOf(run, id) ?? []);
  const records = tasks.length === 0 ? [] : await reader.tasks({ ids: tasks.map(({ id }) => id) });
  const graph = isImported ? await graphsIn(reader)(records) : null;
  const steps: RunStep[] = [];
  const closed = new Set<string>();
  for (const stored of records) {
    const task = taskOf(run, stored.id) as TaskProgress;
    if (["merged", "failed", "stopped"].includes(task.state)) {
      const isReopened = events.some(
        ({ type, task: id, data }) => type === "task-reopened" && id === task.id && !data.byRun,
      );
      if (stored.status === "open" && (isReopened || task.state === "merged"))
        steps.push({ type: "reopened", task: task.id });
      continue;
    }
    const isDeferred = task.attempt > 0 && graph?.deferrerOf(task.id) !== undefined;
    const reason = isDeferred ? "It is deferred." : await whyWithdrawn(reader, stored, task);
    if (!reason || task.stopping) continue;
    steps.push({ type: "withdrawn", task: task.id, reason });
    if (isFinished(stored)) closed.add(task.id);
  }
  if (closed.size > 0) steps.push(passingOver(run, closed));
  const stopped = events.flatMap(({ type, agent, data }) =>
    type === "agent-state" && data.to === "stopped" ? agent : [],
  );
  const agents = run.agents.filter(({ name }) => !stopped.includes(name));
  return agents.length < run.agents.length ? [...steps, { type: "agents-changed", agents }] : steps;
}

/** What waited for a closed task waits for what that one did. */
function passingOver(run: RunState, closed: ReadonlySet<string>): RunStep {
  const tasks = run.tasks
    .filter(({ dependsOn }) => dependsOn.some((id) => closed.has(id)))
    .map(({ id, title, key, files, dependsOn, group, priority, preferredAgent, routed, hold }) => {
      const reached = new Set(dependsOn);
      for (const other of reached)
        for (const next of closed.has(other) ? (taskOf(run, other)?.dependsOn ?? []) : []) reached.add(next);
      const left = [...reached].filter((other) => !closed.has(other));
      return { id, title, key, files, dependsOn: left, group, priority, preferredAgent, routed, hold };
    });
  return { type: "planned", tasks, removed: [] };
}

async function whyWithdrawn(reader: TeamReader, stored: TaskRecord, task: TaskProgress): Promise<string | null> {
  if (isFinished(stored)) {
    const closes = await reader.events({ task: task.id, types: ["task-closed"] });
    const isToBeRedone = task.messages.length > task.messagesRead;
    return isToBeRedone || closes.at(-1)?.data.byWorker ? null : "It was closed outside this run.";
  }
  if (task.attempt > 0 && stored.status !== "open" && !isClaimed(stored)) return `It is ${stored.status}.`;
  if (task.state !== "working" || (isClaimed(stored) && stored.assignee === task.agent)) return null;
  return isClaimed(stored) ? `It was claimed by ${stored.assignee}.` : `It was taken from ${task.agent}.`;
}
