import { indexOfTask, type RunState, type TaskProgress, type TaskState, taskOf } from "../state/state.ts";

const DELIVERED: readonly TaskState[] = ["delivered", "review", "queued", "verifying"];

/** Delivered, and on its way to the branch. */
export function isUnderWay({ state }: TaskProgress): boolean {
  return DELIVERED.includes(state);
}

export function needsWorker({ state }: TaskProgress): boolean {
  return state === "waiting" || state === "sent-back";
}

/** It gets no further in this run unless a person steps in. */
export function isGivenUp({ state, hold }: TaskProgress): boolean {
  return state === "failed" || state === "stopped" || (hold !== null && state !== "merged");
}

/** The unmerged tasks that it directly depends on, or whose work is under its own. */
export function needsOf(run: RunState, { dependsOn, builtOn }: TaskProgress): TaskProgress[] {
  const needs: TaskProgress[] = [];
  for (const id of builtOn.length === 0 ? dependsOn : new Set([...dependsOn, ...builtOn])) {
    const other = taskOf(run, id);
    if (other && other.state !== "merged") needs.push(other);
  }
  return needs;
}

/** These tasks and all the unmerged ones that they need, each after its needs. */
export function withNeeds(run: RunState, tasks: readonly TaskProgress[]): TaskProgress[] {
  const ordered = new Set<TaskProgress>();
  const entered = new Set<TaskProgress>();
  // A chain may be longer than the call stack is deep.
  const stack = tasks.toReversed();
  for (let task = stack.at(-1); task; task = stack.at(-1)) {
    if (entered.has(task)) ordered.add(stack.pop() as TaskProgress);
    else {
      entered.add(task);
      for (const need of needsOf(run, task).reverse()) if (!entered.has(need)) stack.push(need);
    }
  }
  return [...ordered];
}

export function ancestorsOf(run: RunState, task: TaskProgress): TaskProgress[] {
  return withNeeds(run, needsOf(run, task));
}

/** The unmerged tasks that need this one, directly or through others. */
export function descendantsOf(run: RunState, task: TaskProgress): Set<TaskProgress> {
  const found = new Set([task]);
  const unmerged = run.tasks.filter(({ state }) => state !== "merged");
  for (const other of withNeeds(run, unmerged)) {
    if (needsOf(run, other).some((need) => found.has(need))) found.add(other);
  }
  found.delete(task);
  return found;
}

/** The failing tests of its group that a task stacks on. `held` is all of the run's held tasks, in its order. */
export function heldUnder(run: RunState, task: TaskProgress, held: readonly TaskProgress[]): TaskProgress[] {
  const ofGroup = held.filter((other) => other.group === task.group && other !== task);
  const [first] = ofGroup;
  if (!first || indexOfTask(run, first.id) > indexOfTask(run, task.id)) return [];
  return ofGroup.filter((other) => ancestorsOf(run, other).every((need) => need.held));
}

const chains = new WeakMap<readonly string[], Map<string, number>>();

/** For each task, the length of the longest chain that waits for it. */
export function chainLengths(run: RunState): Map<string, number> {
  const known = chains.get(run.ids);
  if (known) return known;
  const lengths = new Map<string, number>();
  for (const { id, dependsOn } of withNeeds(run, run.tasks).reverse()) {
    for (const other of dependsOn) lengths.set(other, Math.max(lengths.get(other) ?? 0, (lengths.get(id) ?? 0) + 1));
  }
  chains.set(run.ids, lengths);
  return lengths;
}
