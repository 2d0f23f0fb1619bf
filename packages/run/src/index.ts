// Nothing here needs Node, so a browser can fold a run's events.
export type {
  Budget,
  Cause,
  RememberedOptions,
  RunAgent,
  RunLogEvent,
  RunRules,
  RunStep,
  Setback,
  SteeringRequest,
  TaskDefinition,
  TaskWork,
} from "./state/events.ts";
export { reduceRun } from "./state/reduce.ts";
export type {
  ProgramLimit,
  QueueBatch,
  RunState,
  RunStatus,
  TaskProgress,
  TaskState,
  TaskStep,
} from "./state/state.ts";
export { emptyRun, taskOf } from "./state/state.ts";
export { needsPerson, queueOf, whyUnmerged } from "./state/views.ts";
export type { Assignment, UsageLimit, WorkActivity, WorkDetails, Worker, WorkResult, WorkUsage } from "./worker.ts";
