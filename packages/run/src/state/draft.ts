import type { Cause, Setback } from "./events.ts";
import { indexOfTask, type RunState, type TaskProgress, type TaskState } from "./state.ts";

/** A copy of a run that the reducer changes. A task that no event touches stays the same object. */
export class Draft {
  readonly run: RunState;
  /** The time of the event that is being applied. */
  at = 0;
  readonly #copied = new Set<TaskProgress>();

  constructor(before: RunState) {
    this.run = { ...before, tasks: before.tasks.slice() };
  }

  /** The task, ready to be changed. */
  task(id: string): TaskProgress | undefined {
    const index = indexOfTask(this.run, id);
    const task = this.run.tasks[index];
    if (!task || this.#copied.has(task)) return task;
    const copy = { ...task };
    this.#copied.add(copy);
    this.run.tasks[index] = copy;
    return copy;
  }

  move(task: TaskProgress, state: TaskState, setback?: Setback): void {
    const leavesQueue = state !== "queued" && state !== "verifying";
    Object.assign(task, { state, activity: null, preparing: false, held: task.held && !leavesQueue });
    task.steps = [...task.steps, { at: this.at, state, agent: task.agent, ...(setback && { setback }) }];
    if (setback) task.setback = setback;
    if (!leavesQueue || state === "merged") return;
    const { batch, suspects } = this.run;
    if (batch?.units.some((unit) => unit.includes(task.id))) this.dropBatch();
    if (suspects?.units.some((unit) => unit.includes(task.id))) this.run.suspects = null;
  }

  /** The task needs its worker again. */
  sendBack(task: TaskProgress, setback?: Setback): void {
    Object.assign(task, { isDelivered: false, approvedBy: null, staysStopped: false });
    this.move(task, task.attempt === 0 ? "waiting" : "sent-back", setback);
  }

  /** Gives a failed, stopped or merged task its retries anew. */
  revive(task: TaskProgress): void {
    Object.assign(task, { retriesUsed: 0, conflicts: 0, stopping: null, staysStopped: false });
    if (task.state === "merged") Object.assign(task, { commit: null, isDelivered: false });
    if (task.isDelivered) this.move(task, task.approvedBy === null ? "delivered" : "queued");
    else this.sendBack(task);
  }

  /** A worker is let end first, and a task that is landing lands. */
  stop(task: TaskProgress, cause: Cause, reason: string): void {
    if (task.state === "working") task.stopping = { cause, reason };
    else if (task.state !== "merged" && !this.isLanding(task)) this.markStopped(task, cause, reason);
  }

  markStopped(task: TaskProgress, cause: Cause, reason: string): void {
    // The worker must still learn why it was last sent back.
    const earlier = task.setback;
    this.move(task, "stopped", { cause, reason, advice: "", output: "" });
    Object.assign(task, { stopping: null, setback: earlier });
  }

  isLanding({ id }: TaskProgress): boolean {
    return this.run.batch?.phase === "landing" && this.run.batch.units.some((unit) => unit.includes(id));
  }

  dropBatch(): void {
    const members = this.run.batch?.units.flat() ?? [];
    this.run.batch = null;
    for (const task of members.map((id) => this.task(id))) if (task?.state === "verifying") this.move(task, "queued");
  }
}
