import type { RunStep } from "../state/events.ts";
import type { RunState } from "../state/state.ts";
import { needsWorker } from "./graph.ts";
import { wantedJobs } from "./jobs.ts";
import { nextInQueue } from "./queue.ts";
import { isLimited, nextAttempts, type Overlap, readyTasks } from "./schedule.ts";

export interface Surroundings {
  now: number;
  overlap: Overlap;
  /** Agents may still join, so the run does not end while a task is ready. */
  awaitsAgents?: boolean | undefined;
}

/** What the run does next of its own accord. Call it again once those steps are in the state, until it gives none. */
export function nextSteps(run: RunState, surroundings: Surroundings): RunStep[] {
  if (run.endedAt !== null) return [];
  if (run.stopping) return windDown(run);
  const { now, overlap } = surroundings;
  const lifted = run.limits.filter(({ until }) => until !== null && until <= now);
  if (lifted.length > 0) return lifted.map(({ program }) => ({ type: "limit-lifted", program }));
  const reviews = nextReviews(run);
  if (reviews.length > 0) return reviews;
  const queue = nextInQueue(run);
  // A verdict changes what can start.
  if (queue.some(({ type }) => type !== "batch-started")) return queue;
  const steps = [...(run.paused ? [] : nextAttempts(run, overlap)), ...queue];
  if (steps.length > 0 || wantedJobs(run).length > 0) return steps;
  if (run.paused && run.tasks.some(needsWorker)) return [];
  const stalled = nextAttempts(run, overlap, true);
  return stalled.length > 0 || waits(run, surroundings) ? stalled : [{ type: "ended", interrupted: false }];
}

function nextReviews(run: RunState): RunStep[] {
  const { review } = run.rules;
  const delivered = run.tasks.filter(({ state }) => state === "delivered");
  if (!review) return delivered.map(({ id }) => ({ type: "queued", task: id, approvedBy: null }));
  if (review.by === "person") return delivered.map(({ id }) => ({ type: "review-started", task: id, reviewer: null }));
  if (run.paused) return [];
  const busy = new Set(run.tasks.filter(({ state }) => state === "review").map(({ reviewer }) => reviewer));
  const free = review.reviewers.filter((reviewer) => !busy.has(reviewer.name) && !isLimited(run, reviewer));
  return delivered
    .sort((a, b) => a.deliveredSeq - b.deliveredSeq)
    .slice(0, free.length)
    .map(({ id }, index) => ({ type: "review-started", task: id, reviewer: free[index]?.name ?? null }));
}

/** Whether a run with nothing to do stays for a person, a limit or an agent. */
function waits(run: RunState, { now, awaitsAgents }: Surroundings): boolean {
  const isReady = readyTasks(run).length > 0;
  const isDelivered = run.tasks.some(({ state }) => state === "delivered");
  const isAtLimit = run.limits.some(({ until }) => until !== null);
  if ((run.paused && isDelivered) || (awaitsAgents && isReady && !isAtLimit)) return true;
  if (now >= run.lastDeliveryAt + run.rules.wait) return false;
  return (
    (isAtLimit && (isReady || isDelivered)) || run.tasks.some(({ state }) => state === "asking" || state === "review")
  );
}

/** Workers end and are saved, and a batch that has passed still lands. */
function windDown(run: RunState): RunStep[] {
  if (run.batch && run.batch.phase !== "landing") return [{ type: "batch-dropped" }];
  const jobs = wantedJobs(run);
  if (jobs.length === 0) return [{ type: "ended", interrupted: run.tasks.some(({ state }) => state !== "merged") }];
  return jobs.flatMap((job) => (job.kind === "review" ? { type: "put-off", task: job.task, afterMerge: false } : []));
}
