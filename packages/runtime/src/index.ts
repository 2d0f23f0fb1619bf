export {
  type ArchivePlan,
  type Decision,
  type DecisionLog,
  type InboxMerge,
  type NewDecision,
  openDecisionLog,
  type Recorded,
  RuntimeError,
} from "@squad/decisions";
export type { ConfirmCommand } from "./agents/workplace.ts";
export type { TeamOptions } from "./crew.ts";
export type { TeamEvent } from "./events.ts";
export type { Lockout } from "./guards/lockouts.ts";
export { type AgentActivity, type LiveTeam, type LiveTeamOptions, startTeam } from "./live-team.ts";
export { type LogQuery, readEvents } from "./records/event-log.ts";
export { readUsage, type Usage } from "./records/metrics.ts";
export { type AgentWorker, startWorker } from "./worker.ts";
