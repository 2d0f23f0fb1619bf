export type { Assignment, UsageLimit, WorkActivity, WorkDetails, Worker, WorkResult, WorkUsage } from "@squad/run";
export { commandWorker } from "@squad/run/internal";
export type { AgentFields, Agents } from "./agents/agents.ts";
export type { Agent } from "./agents/roster.ts";
export type { ImportResult } from "./beads/import.ts";
export type { LogEntry, RecordedEvent } from "./events.ts";
export type { Overlap } from "./files/claimed-files.ts";
export type { SpecHealth, TeamOptions, Volatility } from "./options.ts";
export type { Conflict, Parallelism, Plan, PlannedTask, PlanWarning, TaskToPlan } from "./plan/plan.ts";
export type { AppliedPlan, ApplyPlanOptions, PlanOptions } from "./plan/plan-targets.ts";
export { planWaves, type WaveOptions } from "./plan/plan-waves.ts";
export { RunError, type RunErrorCode } from "./run/run-error.ts";
export type {
  Reviewer,
  RunEvent,
  RunOptions,
  RunPlaces,
  RunResult,
  TaskOutcome,
  TaskStage,
} from "./run/run-options.ts";
export type { FollowOptions, RunChoice, Runs, RunTaskView, Steered } from "./run/runs.ts";
export type { RunView } from "./run/stored-runs.ts";
export type { Session } from "./sessions.ts";
export type { Claim, ClaimRequest } from "./tasks/claim.ts";
export type { CloseOptions } from "./tasks/close.ts";
export type { NewTask, TaskFields } from "./tasks/edit.ts";
export type { TaskInFull, TaskListFilter } from "./tasks/queries.ts";
export type { Task } from "./tasks/task.ts";
export type { Tasks } from "./tasks/tasks.ts";
export { createTeam, type Team } from "./team.ts";
export { TeamError, type TeamErrorCode, TeamRefusal, type TeamRefusalCode } from "./team-error.ts";
export type { Gate } from "./views/gate.ts";
export type { Stint, TeamHistory } from "./views/history.ts";
export type { PeriodOptions } from "./views/period.ts";
export type { ReportedTask, TeamReport } from "./views/report.ts";
export type { RunStages, RunSummary } from "./views/run-state.ts";
export type { AgentScore, Scores } from "./views/score.ts";
export type { TeamStatus, WatchOptions } from "./views/watch.ts";
export type { AgentDrift } from "./views/wobble.ts";
