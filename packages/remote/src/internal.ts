// For Squad's own packages. Nothing here is promised to stay.
export { requirePostgres } from "./jobs/job-server.ts";
export { openRemoteWorkers } from "./run/remote-run.ts";
export { fetchWorkSoFar } from "./work-so-far.ts";
export { serve } from "./worker/serve.ts";
