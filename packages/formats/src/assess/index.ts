export { assessAll } from "./assess-all.ts";
export type { Assessment, OwnAssessment, Verdict, VerdictEvidence } from "./assessment.ts";
export { assessOwnSigns, explainOwnSigns } from "./own-signs.ts";
export type { Subject } from "./signal.ts";
export { findIndexes } from "./signals/index-entry.ts";
export type { Signs } from "./signs.ts";
export { classifyStatus } from "./status.ts";
export type { Surroundings } from "./surroundings.ts";
