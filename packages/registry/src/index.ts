export type { Bead, BeadComment, BeadDependency, BeadsFile } from "./beads/bead.ts";
export { compareTimes, type Time } from "./beads/compare-times.ts";
export { readBeads } from "./beads/read-beads.ts";
export { RegistryError, type RegistryErrorCode } from "./registry-error.ts";
export type { StoredRun, StoredRunCondition, StoredRunEvent, StoredRunReader, StoredRunWriter } from "./run-store.ts";
export type { GitStatus, ScanEvent, SpecMove, SpecRecord, SpecStore, SpecUpdate } from "./spec-store.ts";
export { createMemorySpecStore } from "./specs/memory-spec-store.ts";
export type { LocalSpecStoreOptions } from "./specs/open-local-spec-store.ts";
export { openSpecStore, type SpecStoreOptions } from "./specs/open-spec-store.ts";
export type { MovePlan, StoreSummary } from "./team/move.ts";
export { movedError } from "./team/moved-error.ts";
export {
  describeTeamStore,
  moveTeamStore,
  openTeamStore,
  planTeamMove,
  reopenTeamStore,
  type TeamStoreOptions,
} from "./team/open-team-store.ts";
export type {
  AgentRecord,
  AgentState,
  Dependency,
  NewEvent,
  PlanEntry,
  SessionRecord,
  TaskDetails,
  TaskHolds,
  TaskRecord,
  TeamEvent,
} from "./team-records.ts";
export type {
  CandidateFilter,
  DependencyFilter,
  EventFilter,
  Moved,
  TaskFilter,
  TeamReader,
  TeamStore,
  TeamWriter,
} from "./team-store.ts";
