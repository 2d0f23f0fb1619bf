import type { Draft } from "./draft.ts";
import type { SteeringRequest } from "./events.ts";
import type { TaskProgress } from "./state.ts";

/** A request that does not fit its task's state changes nothing. */
export function applyRequest(draft: Draft, request: SteeringRequest, forResume: boolean): void {
  const { run } = draft;
  if (!("task" in request) || request.task === undefined) {
    if (request.type === "stop") run.stopping = true;
    else Object.assign(run, { paused: request.type === "pause", staysPaused: request.type === "pause" && forResume });
    return;
  }
  const task = draft.task(request.task);
  if (!task) return;
  if (request.type === "stop") {
    draft.stop(task, "stopped", "It was stopped.");
    task.staysStopped = forResume && task.state !== "merged";
    return;
  }
  Object.assign(run, { halted: null, idleFailures: 0 });
  if (request.type === "tell") tell(draft, task, request.text);
  else if (request.type === "retry") retry(draft, task);
  else if (awaitsApproval(task)) {
    task.approvedBy = "me";
    draft.move(task, "queued");
  }
}

export function awaitsApproval({ state, isDelivered }: TaskProgress): boolean {
  return state === "delivered" || state === "review" || (state === "failed" && isDelivered);
}

function tell(draft: Draft, task: TaskProgress, text: string): void {
  task.messages = [...task.messages, { text, question: task.question }];
  Object.assign(task, { question: null, isFinished: false, stopping: null, staysStopped: false });
  if (["waiting", "working", "sent-back"].includes(task.state) || draft.isLanding(task)) return;
  task.isDelivered = false;
  draft.revive(task);
}

function retry(draft: Draft, task: TaskProgress): void {
  Object.assign(task, { stopping: null, staysStopped: false });
  draft.run.limits = [];
  if (!["failed", "stopped", "asking"].includes(task.state)) return;
  task.question = null;
  draft.revive(task);
}
