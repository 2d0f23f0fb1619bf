// For Squad's own packages. Nothing here is promised to stay.

export { commandWorker } from "./command-worker.ts";
export { type DriverOptions, RunDriver, type RunJournal } from "./driver.ts";
export { type AttemptRequest, type AttemptTools, type AttemptWatch, performAttempt } from "./jobs/attempt.ts";
export { callWorker } from "./jobs/call-worker.ts";
export { isCheck } from "./jobs/check-task.ts";
export { mergesAmong } from "./jobs/commit-message.ts";
export { disarmMarkers } from "./jobs/markers.ts";
export type { TaskBrief } from "./jobs/prompt.ts";
export { RunJobs, type RunJobsOptions } from "./jobs/run-jobs.ts";
export { checkScope, type Rival } from "./jobs/scope.ts";
export { TaskLog } from "./jobs/task-log.ts";
export { conclude } from "./loop/conclude.ts";
export type { AttemptResult } from "./loop/jobs.ts";
export { wantedJobs } from "./loop/jobs.ts";
export { nextSteps } from "./loop/next-steps.ts";
export type * from "./remote.ts";
export { RUN_LOG_VERSION } from "./state/events.ts";
export { awaitsApproval } from "./state/requests.ts";
export { addUsage, branchOfTask } from "./state/state.ts";
export { isOverBudget, someOf, statusOfRun, uncostedPrograms } from "./state/views.ts";
export { canBeMadeAgain } from "./workspace/copies.ts";
export * from "./workspace/index.ts";
