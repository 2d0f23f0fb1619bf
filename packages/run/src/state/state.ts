import type { WorkActivity, WorkUsage } from "../worker.ts";
import type { Cause, RememberedOptions, RunAgent, RunRules, Setback, TaskDefinition, TaskWork } from "./events.ts";

// Times are in milliseconds since the epoch.

export type TaskState =
  | "waiting"
  | "working"
  | "delivered"
  | "review"
  | "queued"
  | "verifying"
  | "merged"
  | "sent-back"
  | "asking"
  | "failed"
  | "stopped";

/** A task's coming to a state, with why if that is a setback. */
export interface TaskStep {
  at: number;
  state: TaskState;
  agent: string | null;
  setback?: Setback;
  /** @internal For an attempt that a kill cut short: the run's last sign of life before that. */
  cutAt?: number;
}

export interface TaskProgress extends TaskDefinition {
  state: TaskState;
  /** Every state that it has been in, oldest first. */
  steps: TaskStep[];
  /** Who has it, or had it last. */
  agent: string | null;
  /** How many attempts have begun. */
  attempt: number;
  /** @internal */
  retriesUsed: number;
  /** @internal */
  conflicts: number;
  /** Its worktree is being made ready, so the worker has not begun. */
  preparing: boolean;
  /** What its worker or reviewer is doing, and since when. */
  activity: (WorkActivity & { at: number }) | null;
  session: string | null;
  work: TaskWork | null;
  /** @internal Its branch has work that the run's branch has not. */
  holdsWork: boolean;
  /** @internal The work stands as delivered, so a retry takes it to review or the queue. */
  isDelivered: boolean;
  /** @internal Its next attempt only judges what its branch holds, as its worker has finished. */
  isFinished: boolean;
  /** @internal The cursor of its delivery, which orders the queue. */
  deliveredSeq: number;
  /** @internal */
  onlyTests: boolean;
  /** What a person should know of its delivery, such as that it changed nothing. */
  remark: string | null;
  /** Queued, and waiting for the later tasks of its group to make its tests pass. */
  held: boolean;
  /** Unmerged tasks whose work is under its own. */
  builtOn: string[];
  /** @internal The commits that its attempts began on, since it first built on unmerged work. */
  under: string[];
  /** @internal It starts only once all that it depends on has merged. */
  afterMerge: boolean;
  /** Why it was last sent back, failed or stopped. A delivery clears it. */
  setback: Setback | null;
  /** @internal The files of its last conflict, on which it takes turns. */
  contested: string[];
  question: string | null;
  /** All that a person has told it, each with the question that it answers. */
  messages: { text: string; question: string | null }[];
  /** @internal How many of `messages` its worker has been given. */
  messagesRead: number;
  /** A stop that takes effect once its worker has ended. */
  stopping: { cause: Cause; reason: string } | null;
  /** @internal It was stopped while no process had the run, so the next resume leaves it. */
  staysStopped: boolean;
  reviewer: string | null;
  approvedBy: string | null;
  /** Its merge, on the run's branch. */
  commit: string | null;
  summary: string | null;
  drift: string[];
  ignored: string[];
  notes: string[];
  usage: WorkUsage | null;
}

export interface QueueBatch {
  phase: "stacking" | "verifying" | "landing";
  units: string[][];
  commits: string[];
  /** The cursor at which it came to this phase. */
  seq: number;
  since: number;
}

export interface ProgramLimit {
  program: string;
  /** Null once it is being tried again. */
  until: number | null;
  /** How often in a row it was met. */
  count: number;
}

/** All that is known of a run. It is plain JSON. */
export interface RunState {
  name: string;
  /** The `seq` of the last event in it. */
  cursor: number;
  targets: string[];
  branch: string;
  base: string;
  tip: string;
  rules: RunRules;
  /** @internal */
  remembered: RememberedOptions;
  startedAt: number;
  endedAt: number | null;
  /** It ended by a stop, with work left. */
  interrupted: boolean;
  paused: boolean;
  /** @internal It was paused while no process had it, so the next resume starts paused. */
  staysPaused: boolean;
  stopping: boolean;
  /** Why no further task is begun. */
  halted: string | null;
  agents: RunAgent[];
  /** The ids of `tasks`. It is a new array only when the plan has changed. */
  ids: string[];
  tasks: TaskProgress[];
  /** @internal How many tasks it has ever had. */
  keysUsed: number;
  batch: QueueBatch | null;
  /** @internal What is left of a failed batch. `setback` is null unless just these units failed on the present tip. */
  suspects: { units: string[][]; setback: Setback | null } | null;
  /** @internal Whether the present tip passes verify. Null if that is not known. */
  tipPasses: boolean | null;
  limits: ProgramLimit[];
  /** @internal Tasks in a row that failed in their worker with nothing written. */
  idleFailures: number;
  /** @internal What `rules.wait` counts from. */
  lastDeliveryAt: number;
  usage: WorkUsage | null;
  /** `usage` by agent. `calls` counts its attempts and reviews. */
  spenders: (RunAgent & { calls: number; usage: WorkUsage })[];
  followUps: { id: string | null; title: string; task: string }[];
}

/** `interrupted` is a run whose process is gone. */
export type RunStatus = "running" | "paused" | "ended" | "interrupted";

/** A run before its first event. */
export function emptyRun(name: string): RunState {
  return {
    name,
    cursor: 0,
    targets: [],
    branch: "",
    base: "",
    tip: "",
    rules: { retries: 0, batch: null, ahead: 0, verifies: false, review: null, wait: 0, budget: null },
    remembered: {},
    startedAt: 0,
    endedAt: null,
    interrupted: false,
    paused: false,
    staysPaused: false,
    stopping: false,
    halted: null,
    agents: [],
    ids: [],
    tasks: [],
    keysUsed: 0,
    batch: null,
    suspects: null,
    tipPasses: null,
    limits: [],
    idleFailures: 0,
    lastDeliveryAt: 0,
    usage: null,
    spenders: [],
    followUps: [],
  };
}

export function newTask(definition: TaskDefinition, at: number): TaskProgress {
  return {
    ...definition,
    state: "waiting",
    steps: [{ at, state: "waiting", agent: null }],
    agent: null,
    attempt: 0,
    retriesUsed: 0,
    conflicts: 0,
    preparing: false,
    activity: null,
    session: null,
    work: null,
    holdsWork: false,
    isDelivered: false,
    isFinished: false,
    deliveredSeq: 0,
    onlyTests: false,
    remark: null,
    held: false,
    builtOn: [],
    under: [],
    afterMerge: false,
    setback: null,
    contested: [],
    question: null,
    messages: [],
    messagesRead: 0,
    stopping: null,
    staysStopped: false,
    reviewer: null,
    approvedBy: null,
    commit: null,
    summary: null,
    drift: [],
    ignored: [],
    notes: [],
    usage: null,
  };
}

const indexes = new WeakMap<readonly string[], Map<string, number>>();

/** -1 for a task that the run does not have. */
export function indexOfTask({ ids }: RunState, id: string): number {
  let index = indexes.get(ids);
  if (!index) {
    index = new Map(ids.map((each, place) => [each, place]));
    indexes.set(ids, index);
  }
  return index.get(id) ?? -1;
}

export function taskOf(run: RunState, id: string): TaskProgress | undefined {
  return run.tasks[indexOfTask(run, id)];
}

export function branchOfTask(run: Pick<RunState, "branch">, { key }: Pick<TaskDefinition, "key">): string {
  return `${run.branch}--${key}`;
}

/** The costs that are known are added. */
export function addUsage(sum: WorkUsage | null, more: WorkUsage): WorkUsage {
  if (!sum) return more;
  return {
    inputTokens: sum.inputTokens + more.inputTokens,
    outputTokens: sum.outputTokens + more.outputTokens,
    costUsd: sum.costUsd === null ? more.costUsd : sum.costUsd + (more.costUsd ?? 0),
  };
}
