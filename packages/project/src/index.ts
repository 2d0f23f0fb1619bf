export type { WorkerEvent, WorkerSummary } from "@squad/remote";
export type { Diagnosis, Overview } from "./config/part.ts";
export type { Progress } from "./context.ts";
export { DraftError, type DraftErrorCode } from "./draft/draft-error.ts";
export type { DraftOptions, DraftResult } from "./draft/part.ts";
export { FinishError, type FinishErrorCode } from "./finish/finish-error.ts";
export type {
  OpenedPullRequest,
  PullRequestOptions,
  PullRequestPlan,
  PullRequestText,
  RunCleanPlan,
  RunLeftovers,
} from "./finish/part.ts";
export { openProject, type Project } from "./open-project.ts";
export type { ProgramDiagnosis } from "./programs/diagnose.ts";
export { ProjectError } from "./project-error.ts";
export type { WorkForRunsOptions } from "./remote/part.ts";
export type { ProjectReport, ReportOptions } from "./report/part.ts";
export type { ProjectRunOptions, RunTaskFiles } from "./run/part.ts";
export type { CoordinatorWork } from "./runtime/part.ts";
export type { ProjectSpecs } from "./spec/part.ts";
export type { StoreMove } from "./store/part.ts";
