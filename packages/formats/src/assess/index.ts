export { assessAll } from "./assess-all.ts";
export type { Assessment, OwnAssessment, Verdict, VerdictEvidence } from "./assessment.ts";
export { assessOwnSigns } from "./own-signs.ts";
export type { Layout, Subject } from "./signal.ts";
export { tallyBoxes } from "./signals/boxes.ts";
export { findIndexes } from "./signals/index-entry.ts";
export type { Signs } from "./signs.ts";
export { classifyStatus } from "./status.ts";
export type { Surroundings } from "./surroundings.ts";
