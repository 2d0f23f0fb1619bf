export type { ArchivePlan } from "./archive.ts";
export { type DecisionLog, type InboxMerge, type NewDecision, openDecisionLog, type Recorded } from "./decision-log.ts";
export type { Decision } from "./entries.ts";
export { RuntimeError } from "./runtime-error.ts";
