import type { RunAgent, RunStep } from "../state/events.ts";
import { type RunState, type TaskProgress, taskOf } from "../state/state.ts";
import { isOverBudget } from "../state/views.ts";
import {
  ancestorsOf,
  chainLengths,
  heldUnder,
  isGivenUp,
  isUnderWay,
  needsOf,
  needsWorker,
  withNeeds,
} from "./graph.ts";

/** Whether some file could belong to both lists of paths, folders and globs. */
export type Overlap = (mine: readonly string[], theirs: readonly string[]) => boolean;

interface ReadyTask {
  task: TaskProgress;
  /** The unmerged work that it starts on top of. */
  bases: TaskProgress[];
}

export function isLimited(run: RunState, { program }: RunAgent): boolean {
  return run.limits.some((limit) => limit.program === program && limit.until !== null);
}

/** The tasks that lack only an agent and their files: those begun before, then the longest chain first. */
export function readyTasks(run: RunState): ReadyTask[] {
  if (isOverBudget(run)) return [];
  const held = run.tasks.filter((task) => task.held);
  const isUndelivered = (id: string): boolean => {
    const other = taskOf(run, id);
    return other !== undefined && other.state !== "merged" && !isUnderWay(other);
  };
  const basesOf = (task: TaskProgress): TaskProgress[] | null => {
    if (task.dependsOn.some(isUndelivered)) return null;
    const needs = needsOf(run, task);
    const bases = needs.length + held.length === 0 ? [] : withNeeds(run, [...heldUnder(run, task, held), ...needs]);
    return bases.every(isUnderWay) ? bases : null;
  };
  const ready: ReadyTask[] = [];
  // The tasks of a parallel phase share one long list, which is judged once.
  let last: { task: TaskProgress; bases: TaskProgress[] | null } | undefined;
  for (const task of run.tasks) {
    if (!needsWorker(task) || task.hold !== null || (run.halted && task.attempt === 0)) continue;
    const isLikeLast =
      last?.task.dependsOn === task.dependsOn && last.task.builtOn.length + task.builtOn.length + held.length === 0;
    if (!last || !isLikeLast) last = { task, bases: basesOf(task) };
    const { bases } = last;
    if (bases === null) continue;
    const unverified = bases.filter((base) => !(base.held && base.group === task.group)).length;
    if (unverified <= (task.afterMerge ? 0 : run.rules.ahead)) ready.push({ task, bases });
  }
  const chains = chainLengths(run);
  const urgency = ({ task }: ReadyTask): number =>
    (task.attempt > 0 ? run.tasks.length : 0) + (chains.get(task.id) ?? 0);
  return ready.sort((a, b) => urgency(b) - urgency(a) || a.task.priority - b.task.priority);
}

/**
 * The attempts to start now. With `stalled`, nothing else is going on, so a task that is itself waiting gives way:
 * two tasks never wait for each other's files.
 */
export function nextAttempts(run: RunState, overlap: Overlap, stalled = false): RunStep[] {
  const busy = new Set(run.tasks.filter(({ state }) => state === "working").map(({ agent }) => agent));
  const usable = run.agents.filter((agent) => !isLimited(run, agent)).map(({ name }) => name);
  const free = new Set(usable.filter((name) => !busy.has(name)));
  if (free.size === 0) return [];
  const holders = fileHolders(run, stalled);
  const starting = new Map<ReadyTask, string | null>();
  let spare = free.size;
  for (const ready of readyTasks(run)) {
    if (spare === 0) break;
    const { task } = ready;
    const required = requiredAgent(run, task, usable);
    if (required !== null && !free.has(required)) continue;
    if (holders.some((holder) => keepsOut(run, holder, ready, overlap))) continue;
    if (required !== null) free.delete(required);
    starting.set(ready, required);
    holders.push({ ...task, state: "working" });
    spare--;
  }
  const hadIt = (task: TaskProgress): string | null => task.agent ?? predecessorOf(run, task)?.agent ?? null;
  for (const wishOf of [preferredBy, hadIt]) {
    for (const [ready, agent] of starting) {
      const wish = agent === null && wishOf(ready.task);
      if (wish && free.delete(wish)) starting.set(ready, wish);
    }
  }
  const rest = free.values();
  return Array.from(starting, ([{ task, bases }, chosen]): RunStep => {
    const agent = chosen ?? (rest.next().value as string);
    const session = [task, predecessorOf(run, task)].find((each) => each?.agent === agent)?.session ?? null;
    return { type: "attempt-started", task: task.id, agent, builtOn: bases.map(({ id }) => id), session };
  });
}

function preferredBy({ preferredAgent }: TaskProgress): string | null {
  return preferredAgent;
}

/** A session goes on only in its own agent's worktree, and a routed task waits for its agent. */
function requiredAgent(run: RunState, task: TaskProgress, usable: string[]): string | null {
  if (task.routed && run.agents.some(({ name }) => name === task.preferredAgent)) return task.preferredAgent;
  return task.session !== null && task.agent !== null && usable.includes(task.agent) ? task.agent : null;
}

/** The task of its group that it follows. */
function predecessorOf(run: RunState, { group, dependsOn }: TaskProgress): TaskProgress | undefined {
  let latest: TaskProgress | undefined;
  for (const id of group === null ? [] : dependsOn) {
    const other = taskOf(run, id);
    if (other?.group === group && other.deliveredSeq > (latest?.deliveredSeq ?? 0)) latest = other;
  }
  return latest;
}

/** A task keeps its files until it merges, unless it cannot merge without a person. */
function fileHolders(run: RunState, stalled: boolean): TaskProgress[] {
  const isStuck = (task: TaskProgress): boolean => isGivenUp(task) || task.state === "asking";
  return run.tasks.filter((task) => {
    if (task.state === "working") return true;
    if (task.state === "sent-back" || task.state === "queued") return !stalled && !ancestorsOf(run, task).some(isStuck);
    return isUnderWay(task);
  });
}

function keepsOut(run: RunState, holder: TaskProgress, { task, bases }: ReadyTask, overlap: Overlap): boolean {
  if (holder.id === task.id || bases.includes(holder)) return false;
  if (holder.state === "sent-back" && task.attempt > 0) return false;
  const takesTurns = task.contested.some((file) => holder.contested.includes(file));
  if (!takesTurns && !overlap(task.files, holder.files)) return false;
  return !ancestorsOf(run, holder).includes(task);
}
