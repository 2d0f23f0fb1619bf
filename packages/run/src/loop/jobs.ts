import type { Setback, TaskWork } from "../state/events.ts";
import type { RunState } from "../state/state.ts";
import type { WorkUsage } from "../worker.ts";
import { needsBaseCheck } from "./queue.ts";

/** Work that takes time. `key` stays the same while the run wants it done, and jobs of one `resource` take turns. */
export type Job = { key: string; resource: string } & (
  | { kind: "attempt"; task: string; agent: string; interrupted: boolean }
  | { kind: "review"; task: string; reviewer: string }
  | { kind: "stack" | "verify" | "land" | "check-base" }
);

export type AttemptOutcome =
  | { kind: "delivered"; onlyTests: boolean; remark: string | null }
  /** `idle` is a failed worker that wrote nothing. */
  | { kind: "setback"; setback: Setback; idle: boolean }
  /** Install or setup failed, so no worker ran. */
  | { kind: "unprepared"; setback: Setback }
  | { kind: "question"; question: string }
  | { kind: "limit"; resetAt: string | null }
  | { kind: "interrupted" }
  /** The work is good, and could not be signed. */
  | { kind: "unsigned"; message: string }
  /** The unmerged work that it was to start on does not fit together. */
  | { kind: "bases-conflict"; files: string[] };

/** All that comes of one attempt. It is plain JSON. */
export interface AttemptResult {
  outcome: AttemptOutcome;
  /** Null if no worker ran. */
  work: TaskWork | null;
  changed: boolean;
  summary: string | null;
  drift: string[];
  ignored: string[];
  notes: string[];
  followUps: string[];
  usage: WorkUsage | null;
}

export interface ReviewResult {
  verdict:
    | { kind: "approved" }
    | { kind: "changes" | "none"; setback: Setback }
    | { kind: "limit"; resetAt: string | null };
  usage: WorkUsage | null;
}

export interface StackResult {
  merged: { task: string; commit: string }[];
  conflicts: { task: string; files: string[] }[];
}

export type JobResult =
  | ({ kind: "attempt" } & AttemptResult)
  | ({ kind: "review" } & ReviewResult)
  | ({ kind: "stack" } & StackResult)
  | { kind: "verify" | "check-base"; failure: Setback | null }
  | { kind: "land" }
  /** The job threw. */
  | { kind: "fault"; message: string };

const JOB_OF_PHASE = { stacking: "stack", verifying: "verify", landing: "land" } as const;

/** What should be going on. A job that drops out of this list is aborted, and its result is not used. */
export function wantedJobs(run: RunState): Job[] {
  const jobs: Job[] = [];
  for (const { id: task, state, agent, attempt, reviewer, steps, stopping, messages, messagesRead } of run.tasks) {
    if (state === "working" && agent !== null) {
      const interrupted = run.stopping || stopping !== null || messages.length > messagesRead;
      jobs.push({
        kind: "attempt",
        key: `attempt ${attempt} ${task}`,
        resource: `agent ${agent}`,
        task,
        agent,
        interrupted,
      });
    } else if (state === "review" && reviewer !== null) {
      jobs.push({
        kind: "review",
        key: `review ${steps.length} ${task}`,
        resource: `agent ${reviewer}`,
        task,
        reviewer,
      });
    }
  }
  if (run.batch) jobs.push({ kind: JOB_OF_PHASE[run.batch.phase], key: `queue ${run.batch.seq}`, resource: "queue" });
  else if (!run.stopping && needsBaseCheck(run)) jobs.push({ kind: "check-base", key: run.tip, resource: "queue" });
  return jobs;
}
