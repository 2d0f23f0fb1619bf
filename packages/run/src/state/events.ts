import type { WorkActivity, WorkUsage } from "../worker.ts";

/** The version of the events' format, which each `started` event carries. */
export const RUN_LOG_VERSION = 1;

/** Why a task was sent back, or did not merge. */
export type Cause =
  | "worker"
  | "no-change"
  | "scope"
  | "conflict"
  | "verify"
  | "review"
  | "question"
  | "limit"
  | "budget"
  | "stopped"
  | "waiting";

/** Why an attempt did not merge: a line for people, and what else its worker is told. */
export interface Setback {
  cause: Cause;
  reason: string;
  advice: string;
  /** The end of what the failing command printed. */
  output: string;
  /** The files in conflict. */
  files?: string[];
}

/** A task as a run needs it. */
export interface TaskDefinition {
  id: string;
  title: string;
  /** Its name in paths and branches. */
  key: string;
  files: string[];
  /** Only tasks of the same run. */
  dependsOn: string[];
  group: string | null;
  /** Decides between tasks with chains of one length. 0 is the most urgent. */
  priority: number;
  /** Who gets it if free. With `routed`, it waits for that agent. */
  preferredAgent: string | null;
  routed: boolean;
  /** Why it cannot start, whatever the run does. */
  hold: string | null;
}

export interface RunAgent {
  name: string;
  /** Agents of one program share its usage limit. */
  program: string;
}

export type Budget = { usd: number } | { tokens: number };

/** What decides a run's next steps. It never holds a command line. */
export interface RunRules {
  retries: number;
  /** The most tasks verified together. Null is no limit. */
  batch: number | null;
  ahead: number;
  verifies: boolean;
  /** `reviewers` are the names under which a program or command reviews. */
  review: { by: "person" } | { by: "worker"; reviewers: RunAgent[] } | null;
  /** Milliseconds. */
  wait: number;
  budget: Budget | null;
}

/** The options that a resumed run takes over, as they were given. */
export type RememberedOptions = Record<string, string | number | boolean>;

/** A task's saved work. Its own changes are the difference from `base` to `commit`. */
export interface TaskWork {
  commit: string;
  base: string;
}

/** What a person asks of a run. */
export type SteeringRequest =
  | { type: "tell"; task: string; text: string }
  | { type: "retry" | "approve"; task: string }
  | { type: "stop"; task?: string | undefined }
  | { type: "pause" | "unpause" };

/** One step of a run. */
export type RunStep =
  /** A process takes the run, for the first time or to resume it. */
  | {
      type: "started";
      version: number;
      targets: string[];
      branch: string;
      base: string;
      tip: string;
      rules: RunRules;
      remembered: RememberedOptions;
      agents: RunAgent[];
    }
  /** Adds tasks or defines them anew. `removed` are no part of the run any more. */
  | { type: "planned"; tasks: TaskDefinition[]; removed: string[] }
  | { type: "agents-changed"; agents: RunAgent[] }
  /** `builtOn` are the unmerged tasks that it starts on top of. */
  | { type: "attempt-started"; task: string; agent: string; builtOn: string[]; session: string | null }
  /** Null is for a worker that has begun, and has done nothing yet. */
  | { type: "activity"; task: string; activity: WorkActivity | null }
  | { type: "session"; task: string; session: string }
  /** What an attempt left, whatever comes of it. */
  | {
      type: "saved";
      task: string;
      work: TaskWork | null;
      /** Whether the work differs from its base. */
      changed: boolean;
      summary: string | null;
      drift: string[];
      ignored: string[];
      notes: string[];
    }
  | { type: "used"; task: string; agent: string; usage: WorkUsage }
  | { type: "follow-up"; task: string; title: string; id: string | null }
  | { type: "delivered"; task: string; onlyTests: boolean; remark: string | null }
  | { type: "asked"; task: string; question: string }
  /** The attempt did not count. With `afterMerge`, the task waits until what it builds on has merged. */
  | { type: "put-off"; task: string; afterMerge: boolean }
  /** `task` is the one that met the limit. `until` is when the program is tried again. */
  | { type: "limited"; task: string; program: string; until: number }
  | { type: "limit-lifted"; program: string }
  /** A null `reviewer` is a person. */
  | { type: "review-started"; task: string; reviewer: string | null }
  | { type: "queued"; task: string; approvedBy: string | null }
  | { type: "sent-back"; task: string; setback: Setback; usesRetry: boolean }
  /** It fails verify for now, and lands with the later tasks of its group. */
  | { type: "held"; task: string; setback: Setback }
  /** With `keepsDelivery`, the work is not at fault, and a retry does not redo it. `idle` is a worker that wrote nothing. */
  | { type: "failed"; task: string; setback: Setback; keepsDelivery: boolean; idle: boolean }
  | { type: "stopped"; task: string; cause: Cause; reason: string }
  /** It was closed, deferred or taken away outside the run. It stops once its worker has ended. */
  | { type: "withdrawn"; task: string; reason: string }
  /** Its worker has finished, and its branch is to be judged anew with no further work. */
  | { type: "finished"; task: string }
  | { type: "reopened"; task: string }
  /** A unit is the tasks that land together or not at all. */
  | { type: "batch-started"; units: string[][] }
  /** `commits` has one merge for each task of `units`, in order. */
  | { type: "batch-stacked"; units: string[][]; commits: string[] }
  | { type: "batch-passed" }
  | { type: "batch-failed"; setback: Setback }
  | { type: "batch-dropped" }
  | { type: "base-checked"; passes: boolean }
  /** The run's branch has moved to `tip`. */
  | { type: "merged"; tip: string; tasks: { task: string; commit: string; agent: string | null }[] }
  /** `forResume` says that no process had the run. */
  | { type: "requested"; request: SteeringRequest; forResume: boolean }
  | { type: "ended"; interrupted: boolean };

/** A step in a run's log. `seq` is the cursor: it counts from 1, with no gaps. `at` is in milliseconds since the epoch. */
export type RunLogEvent = RunStep & { seq: number; at: number };
