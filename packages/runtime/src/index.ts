export {
  type ArchiveChoice,
  type ArchivePlan,
  type Decision,
  type DecisionLog,
  type DecisionLogOptions,
  type InboxMerge,
  type Mask,
  type MergeOptions,
  type NewDecision,
  openDecisionLog,
  type Recorded,
  RuntimeError,
  type RuntimeErrorCode,
} from "@squad/decisions";
export type { ConfirmCommand } from "./agents/workplace.ts";
export type { TeamOptions } from "./crew.ts";
export type { EventBody, FaultCode, RequestStatus, TeamEvent, TokenUsage } from "./events.ts";
export type { Lockout } from "./guards/lockouts.ts";
export type { TurnRecording } from "./guards/turn-changes.ts";
export { type AgentActivity, type Answer, type LiveTeam, type LiveTeamOptions, startTeam } from "./live-team.ts";
export { type LogQuery, readEvents } from "./records/event-log.ts";
export { readUsage, type Usage } from "./records/metrics.ts";
export { type AgentWorker, startWorker } from "./worker.ts";
