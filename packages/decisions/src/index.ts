export type { ArchiveChoice, ArchivePlan } from "./archive.ts";
export {
  type DecisionLog,
  type DecisionLogOptions,
  type InboxMerge,
  type MergeOptions,
  type NewDecision,
  openDecisionLog,
  type Recorded,
} from "./decision-log.ts";
export type { Decision } from "./entries.ts";
export type { Mask } from "./masking.ts";
export { RuntimeError, type RuntimeErrorCode } from "./runtime-error.ts";
