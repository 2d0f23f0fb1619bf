import type { RunStep, Setback } from "../state/events.ts";
import type { RunState, TaskProgress } from "../state/state.ts";

const FREE_CONFLICTS = 5;

/** A conflict is no fault of the worker, so it uses no retry. `idle` is a failed worker that wrote nothing. */
export function sendBackOrFail(run: RunState, task: TaskProgress, setback: Setback, idle = false): RunStep {
  const usesRetry = setback.files === undefined || task.conflicts >= FREE_CONFLICTS;
  if (usesRetry && task.retriesUsed >= run.rules.retries)
    return { type: "failed", task: task.id, setback, keepsDelivery: false, idle };
  return { type: "sent-back", task: task.id, setback, usesRetry };
}
