export type { JobOutcome, ServedJob, WorkerEvent, WorkerSummary } from "./worker/options.ts";
