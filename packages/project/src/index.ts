export type { JobOutcome, ServedJob, WorkerEvent, WorkerSummary } from "@squad/remote";
export type { Diagnosis, Overview } from "./config/part.ts";
export type { Progress, ProjectOptions } from "./context.ts";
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
export type { ProgressChoice, ProgressCleanPlan } from "./progress/clean.ts";
export { ProjectError, type ProjectErrorCode } from "./project-error.ts";
export type { WorkForRunsOptions } from "./remote/part.ts";
export type { Bar } from "./report/bars.ts";
export type { Copy, CopyGroup, NearPair } from "./report/copy-groups.ts";
export type { ProjectReport, ReportOptions } from "./report/part.ts";
export type { RunFacts, TaskFacts } from "./report/run-facts.ts";
export type { DiffLine, DiffRow, SideBySide } from "./report/side-by-side.ts";
export type { CleanupOverview, SpecFacts, SpecsOverview } from "./report/specs-overview.ts";
export type { RunOutcome, TeamOverview } from "./report/team-overview.ts";
export type { ProjectRunOptions, RunTaskFiles } from "./run/part.ts";
export type { ArchiveOptions, DecisionArchive, Decisions } from "./runtime/decisions.ts";
export type { AgentWorkerOptions, CoordinatorWork, StartOptions } from "./runtime/part.ts";
export type { ProjectSpecs } from "./spec/part.ts";
export type { StoreMove } from "./store/part.ts";
