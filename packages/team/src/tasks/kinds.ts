import type { TaskRecord } from "@squad/registry";

/** Statuses that hold nothing up. */
export const FINISHED = ["closed", "pinned", "tombstone"];
export const CLAIMED = ["in_progress", "hooked"];
/** What beads keeps among its issues that nobody works on. */
const BOOKKEEPING = ["agent", "event", "gate", "merge-request", "message", "molecule", "rig", "role", "wisp"];
export const NOT_WORK = ["epic", ...BOOKKEEPING];
/** The edges that make a task wait. */
export const HOLDING = ["blocks", "conditional-blocks", "waits-for"];

export const isFinished = (task: TaskRecord): boolean => FINISHED.includes(task.status);
export const isClaimed = (task: TaskRecord): boolean => CLAIMED.includes(task.status);
export const isEpic = (task: TaskRecord): boolean => task.type === "epic";

/** A task or an epic, and not deleted. */
export function isListed(task: TaskRecord): boolean {
  if (task.status === "tombstone" || task.holds?.template) return false;
  return !BOOKKEEPING.includes(task.type) && !task.labels.includes("gt:agent");
}

/** Something that can be planned and claimed. */
export function isWork(task: TaskRecord): boolean {
  return isListed(task) && !isEpic(task) && task.status !== "pinned" && !task.holds?.pinned;
}

/** Someone has put their name on it, and has not begun. */
export function isReserved(task: TaskRecord, agents: readonly string[]): boolean {
  return task.status === "open" && task.assignee !== null && !agents.includes(task.assignee);
}

/** `x.1` is a member of `x`. */
export function dottedParent(id: string): string | undefined {
  return /^(.+)\.\d+$/.exec(id)?.[1];
}
