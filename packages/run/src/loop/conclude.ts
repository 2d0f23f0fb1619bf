import type { RunAgent, RunStep } from "../state/events.ts";
import { type QueueBatch, type RunState, type TaskProgress, taskOf } from "../state/state.ts";
import { ancestorsOf, needsOf } from "./graph.ts";
import type { AttemptResult, Job, JobResult, ReviewResult, StackResult } from "./jobs.ts";
import { sendBackOrFail } from "./send-back.ts";
import { setbacks } from "./setbacks.ts";

const MINUTE_MS = 60_000;
const LONGEST_PAUSE_MS = 30 * MINUTE_MS;

/** The steps that follow from the result of a job that the run still wants. */
export function conclude(run: RunState, job: Job, result: JobResult, now: number): RunStep[] {
  const task = ("task" in job ? taskOf(run, job.task) : undefined) as TaskProgress;
  const batch = run.batch as QueueBatch;
  switch (result.kind) {
    case "attempt":
      return concludeAttempt(run, task, result, now);
    case "review":
      return concludeReview(run, task, result, now);
    case "stack":
      return concludeStack(run, batch, result);
    case "verify":
      return [result.failure ? { type: "batch-failed", setback: result.failure } : { type: "batch-passed" }];
    case "check-base":
      return [{ type: "base-checked", passes: result.failure === null }];
    case "land": {
      const agentOf = (id: string): string | null => taskOf(run, id)?.agent ?? null;
      const tasks = batch.units
        .flat()
        .map((id, index) => ({ task: id, commit: batch.commits[index] as string, agent: agentOf(id) }));
      return [{ type: "merged", tip: batch.commits.at(-1) as string, tasks }];
    }
    case "fault":
      return concludeFault(run, job, result.message);
  }
}

function concludeAttempt(run: RunState, task: TaskProgress, result: AttemptResult, now: number): RunStep[] {
  const { work, changed, summary, drift, ignored, notes, usage } = result;
  const steps: RunStep[] = [{ type: "saved", task: task.id, work, changed, summary, drift, ignored, notes }];
  if (usage) steps.push({ type: "used", task: task.id, agent: task.agent as string, usage });
  for (const title of new Set(result.followUps)) {
    if (run.followUps.every((known) => known.title !== title))
      steps.push({ type: "follow-up", task: task.id, title, id: null });
  }
  return [...steps, ...afterAttempt(run, task, result, now)];
}

function afterAttempt(run: RunState, task: TaskProgress, { outcome }: AttemptResult, now: number): RunStep[] {
  const putOff: RunStep = { type: "put-off", task: task.id, afterMerge: false };
  if (task.stopping) return [{ type: "stopped", task: task.id, ...task.stopping }];
  if (outcome.kind === "limit") return [limited(run, task, run.agents, task.agent, outcome.resetAt, now), putOff];
  if (outcome.kind === "interrupted" || task.messages.length > task.messagesRead) return [putOff];
  switch (outcome.kind) {
    case "delivered":
      return [{ type: "delivered", task: task.id, onlyTests: outcome.onlyTests, remark: outcome.remark }];
    case "question":
      return [{ type: "asked", task: task.id, question: outcome.question }];
    case "setback":
      return [sendBackOrFail(run, task, outcome.setback, outcome.idle)];
    case "unprepared": {
      // The unverified work under it may be the cause.
      const mayBeTooEarly = !task.afterMerge && ancestorsOf(run, task).length > 0;
      return [mayBeTooEarly ? { ...putOff, afterMerge: true } : sendBackOrFail(run, task, outcome.setback, true)];
    }
    case "unsigned": {
      const setback = setbacks.fault("worker", outcome.message);
      return [
        { type: "finished", task: task.id },
        { type: "failed", task: task.id, setback, keepsDelivery: false, idle: false },
      ];
    }
    case "bases-conflict": {
      // The queue sorts out the others, but it does not look at held tasks before this one is delivered.
      const bases = ancestorsOf(run, task);
      const held = bases.every((base) => base.held && base.state === "queued") ? bases : [];
      const conflict = setbacks.conflict(outcome.files);
      return [{ ...putOff, afterMerge: true }, ...held.map((base) => sendBackOrFail(run, base, conflict))];
    }
  }
}

function concludeReview(run: RunState, task: TaskProgress, { verdict, usage }: ReviewResult, now: number): RunStep[] {
  const { id, reviewer } = task;
  const used: RunStep[] = usage ? [{ type: "used", task: id, agent: reviewer as string, usage }] : [];
  switch (verdict.kind) {
    case "approved":
      return [...used, { type: "queued", task: id, approvedBy: reviewer }];
    case "changes":
      return [...used, sendBackOrFail(run, task, verdict.setback)];
    case "none":
      return [...used, { type: "failed", task: id, setback: verdict.setback, keepsDelivery: true, idle: false }];
    case "limit": {
      const reviewers = run.rules.review?.by === "worker" ? run.rules.review.reviewers : [];
      const limit = limited(run, task, reviewers, reviewer, verdict.resetAt, now);
      return [...used, limit, { type: "put-off", task: id, afterMerge: false }];
    }
  }
}

/** With no reset time in the future, the program is tried again after a minute, then two, and so on. */
function limited(
  run: RunState,
  task: TaskProgress,
  agents: RunAgent[],
  name: string | null,
  resetAt: string | null,
  now: number,
): RunStep {
  const program = agents.find((agent) => agent.name === name)?.program ?? "";
  const earlier = run.limits.find((limit) => limit.program === program);
  const pause = Math.min(MINUTE_MS * 2 ** (earlier?.count ?? 0), LONGEST_PAUSE_MS);
  const reset = Date.parse(resetAt ?? "");
  return { type: "limited", task: task.id, program, until: reset > now ? reset : (earlier?.until ?? now + pause) };
}

/** A task that conflicts only with others of the batch stays queued, since those may yet fail. */
function concludeStack(run: RunState, batch: QueueBatch, { merged, conflicts }: StackResult): RunStep[] {
  const commits = new Map(merged.map(({ task, commit }) => [task, commit]));
  const members = new Set(batch.units.flat());
  const taken = new Set<string>();
  const units: string[][] = [];
  const fits = (id: string, unit: string[]): boolean =>
    commits.has(id) &&
    needsOf(run, taskOf(run, id) as TaskProgress).every(
      (need) => !members.has(need.id) || taken.has(need.id) || unit.includes(need.id),
    );
  for (const unit of batch.units) {
    const isWhole = unit.every((id) => fits(id, unit));
    if (units.length === 0 && !isWhole) {
      const { task, files } = conflicts.find((each) => unit.includes(each.task)) as StackResult["conflicts"][number];
      return [{ type: "batch-dropped" }, ...afterMisfit(run, taskOf(run, task) as TaskProgress, files)];
    }
    if (isWhole) {
      units.push(unit);
      for (const id of unit) taken.add(id);
    } else if (unit.length > 1 || unit.some((id) => commits.has(id))) break;
  }
  const stacked: RunStep = {
    type: "batch-stacked",
    units,
    commits: units.flat().map((id) => commits.get(id) as string),
  };
  return run.rules.verifies ? [stacked] : [stacked, { type: "batch-passed" }];
}

/** With no files in conflict, the work under it is gone. Its own is then carried over, which needs no worker. */
function afterMisfit(run: RunState, task: TaskProgress, files: string[]): RunStep[] {
  if (files.length > 0) return [sendBackOrFail(run, task, setbacks.conflict(files))];
  const finished: RunStep[] = task.holdsWork ? [{ type: "finished", task: task.id }] : [];
  return [sendBackOrFail(run, task, setbacks.undermined()), ...finished];
}

/** A fault in the queue is not the work's, so the first task keeps its delivery for a retry, and the rest go on. */
function concludeFault(run: RunState, job: Job, message: string): RunStep[] {
  if (job.kind === "check-base") return [{ type: "base-checked", passes: true }];
  const task = taskOf(run, "task" in job ? job.task : (run.batch?.units[0]?.at(-1) as string)) as TaskProgress;
  if (job.kind === "attempt") {
    if (task.stopping) return [{ type: "stopped", task: task.id, ...task.stopping }];
    return [sendBackOrFail(run, task, setbacks.fault("worker", message), true)];
  }
  const setback = setbacks.fault(job.kind === "review" ? "review" : "verify", message);
  return [{ type: "failed", task: task.id, setback, keepsDelivery: true, idle: false }];
}
