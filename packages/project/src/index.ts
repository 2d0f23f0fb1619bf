export type { Diagnosis, Overview } from "./config/part.ts";
export type { Progress } from "./context.ts";
export { openProject, type Project } from "./open-project.ts";
export type { ProgramDiagnosis } from "./programs/diagnose.ts";
export { ProjectError } from "./project-error.ts";
export type { ProjectReport, ReportOptions } from "./report/part.ts";
export type { ProjectRunOptions, RunTaskFiles } from "./run/part.ts";
export type { ProjectSpecs } from "./spec/part.ts";
export type { StoreMove } from "./store/part.ts";
