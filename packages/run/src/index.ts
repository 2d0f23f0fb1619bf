export type { AgentActivity, Assignment, Usage, UsageLimit, WorkDetails, Worker, WorkResult } from "./worker.ts";
