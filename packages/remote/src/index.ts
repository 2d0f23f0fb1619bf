export { RemoteError, type RemoteErrorCode } from "./remote-error.ts";
export type { JobOutcome, ServedJob, WorkerEvent, WorkerSummary } from "./worker/options.ts";
