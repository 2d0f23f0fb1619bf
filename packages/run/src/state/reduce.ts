import { Draft } from "./draft.ts";
import type { RunLogEvent } from "./events.ts";
import { applyRequest } from "./requests.ts";
import { addUsage, newTask, type RunState, type TaskProgress, type TaskStep, taskOf } from "./state.ts";

const MOST_IDLE_FAILURES = 3;

type EventOf<Type> = Extract<RunLogEvent, { type: Type }>;

/**
 * Folds events into a run, starting from `emptyRun`. It changes neither argument, and passes over the events that
 * `before` already has.
 */
export function reduceRun(before: RunState, events: readonly RunLogEvent[]): RunState {
  if (events.length === 0) return before;
  const draft = new Draft(before);
  for (const event of events) {
    if (event.seq <= draft.run.cursor) continue;
    draft.run.cursor = event.seq;
    draft.at = event.at;
    if ("task" in event) {
      const task = draft.task(event.task);
      if (task) applyToTask(draft, task, event);
    } else applyToRun(draft, event);
  }
  return draft.run;
}

function applyToRun(draft: Draft, event: Exclude<RunLogEvent, { task: string }>): void {
  const { run } = draft;
  const phase = { seq: event.seq, since: event.at };
  switch (event.type) {
    case "started":
      start(draft, event);
      break;
    case "planned":
      plan(draft, event);
      break;
    case "agents-changed":
      run.agents = event.agents;
      break;
    case "limit-lifted":
      run.limits = run.limits.map((limit) => (limit.program === event.program ? { ...limit, until: null } : limit));
      break;
    case "batch-started":
      run.batch = { phase: "stacking", units: event.units, commits: [], ...phase };
      break;
    case "batch-stacked":
      run.batch = { phase: "verifying", units: event.units, commits: event.commits, ...phase };
      for (const task of run.rules.verifies ? event.units.flat().map((id) => draft.task(id)) : [])
        if (task) draft.move(task, "verifying");
      break;
    case "batch-passed":
      run.batch &&= { ...run.batch, phase: "landing", ...phase };
      break;
    case "batch-failed":
      run.suspects = run.batch && { units: run.batch.units, setback: event.setback };
      draft.dropBatch();
      break;
    case "batch-dropped":
      draft.dropBatch();
      run.suspects = null;
      break;
    case "base-checked":
      run.tipPasses = event.passes;
      break;
    case "merged":
      merge(draft, event);
      break;
    case "requested":
      applyRequest(draft, event.request, event.forResume);
      break;
    case "ended":
      markCutAttempts(draft);
      Object.assign(run, { endedAt: event.at, interrupted: event.interrupted });
      draft.dropBatch();
      // Only a run that was killed has such tasks.
      for (const { id, state, reviewer } of run.tasks) {
        if (state === "working" || (state === "review" && reviewer)) putOff(draft, draft.task(id) as TaskProgress);
      }
      break;
  }
}

function applyToTask(draft: Draft, task: TaskProgress, event: Extract<RunLogEvent, { task: string }>): void {
  const { run } = draft;
  switch (event.type) {
    case "attempt-started":
      Object.assign(task, { agent: event.agent, session: event.session, messagesRead: task.messages.length });
      task.attempt++;
      task.builtOn = [...new Set([...task.builtOn, ...event.builtOn])];
      if (task.builtOn.length > 0) {
        const commits = event.builtOn.flatMap((id) => taskOf(run, id)?.work?.commit ?? []);
        task.under = [...new Set([...task.under, run.tip, ...commits])];
      }
      draft.move(task, "working");
      task.preparing = true;
      break;
    case "activity":
      task.preparing = false;
      task.activity = event.activity && { ...event.activity, at: event.at };
      break;
    case "session":
      task.session = event.session;
      break;
    case "saved":
      if (event.work)
        Object.assign(task, { work: event.work, holdsWork: event.changed, drift: event.drift, isFinished: false });
      task.summary = event.summary ?? task.summary;
      task.ignored = [...new Set([...task.ignored, ...event.ignored])];
      task.notes = [...new Set([...task.notes, ...event.notes])];
      break;
    case "used":
      task.usage = addUsage(task.usage, event.usage);
      run.usage = addUsage(run.usage, event.usage);
      run.spenders = withUsage(run, event);
      break;
    case "follow-up":
      run.followUps = [...run.followUps, { id: event.id, title: event.title, task: task.id }];
      break;
    case "delivered":
      Object.assign(task, { isDelivered: true, deliveredSeq: event.seq, onlyTests: event.onlyTests, setback: null });
      Object.assign(task, { remark: event.remark, question: null });
      draft.move(task, "delivered");
      noteDelivery(draft, task);
      break;
    case "asked":
      task.question = event.question;
      draft.move(task, "asking");
      noteDelivery(draft, task);
      break;
    case "put-off":
      task.afterMerge ||= event.afterMerge;
      if (task.preparing) task.attempt--;
      putOff(draft, task);
      break;
    case "limited": {
      const { program, until } = event;
      const earlier = run.limits.find((limit) => limit.program === program);
      // Agents that meet one limit at the same time count once.
      const count = (earlier?.count ?? 0) + (earlier?.until ? 0 : 1);
      run.limits = [...run.limits.filter((limit) => limit !== earlier), { program, until, count }];
      break;
    }
    case "review-started":
      task.reviewer = event.reviewer;
      draft.move(task, "review");
      break;
    case "queued":
      task.approvedBy = event.approvedBy;
      draft.move(task, "queued");
      break;
    case "sent-back":
      if (event.usesRetry) task.retriesUsed++;
      if (event.setback.files) Object.assign(task, { conflicts: task.conflicts + 1, contested: event.setback.files });
      draft.sendBack(task, event.setback);
      break;
    case "held":
      Object.assign(task, { held: true, setback: event.setback });
      run.suspects = null;
      break;
    case "failed":
      fail(draft, task, event);
      break;
    case "stopped":
      draft.markStopped(task, event.cause, event.reason);
      break;
    case "withdrawn":
      draft.stop(task, "stopped", event.reason);
      break;
    case "finished":
      task.isFinished = true;
      if (task.isDelivered) draft.sendBack(task);
      break;
    case "reopened":
      task.isDelivered = false;
      draft.revive(task);
      break;
  }
}

/** Whatever the last process had under way goes back a step, and what failed is tried again. */
function start(draft: Draft, { targets, branch, base, tip, rules, remembered, agents, at }: EventOf<"started">): void {
  const { run } = draft;
  markCutAttempts(draft);
  draft.dropBatch();
  // A session is of no use to another program.
  const unchanged = run.agents.filter((old) =>
    agents.some(({ name, program }) => name === old.name && program === old.program),
  );
  Object.assign(run, { targets, branch, base, tip, rules, remembered, agents, startedAt: run.startedAt || at });
  Object.assign(run, { endedAt: null, interrupted: false, paused: run.staysPaused, staysPaused: false });
  Object.assign(run, { stopping: false, halted: null, suspects: null, tipPasses: null, limits: [], idleFailures: 0 });
  run.lastDeliveryAt = at;
  for (const id of run.ids) {
    const task = draft.task(id) as TaskProgress;
    const { state, staysStopped } = task;
    Object.assign(task, { retriesUsed: 0, conflicts: 0, held: false, stopping: null, staysStopped: false });
    if (!unchanged.some(({ name }) => name === task.agent)) task.session = null;
    if (staysStopped) draft.markStopped(task, "stopped", "It was stopped.");
    else if (state === "working" || state === "review") putOff(draft, task);
    else if (state === "failed" || state === "stopped") draft.revive(task);
  }
}

/** The log hears of a kill only when the run is recovered, which may be days later. */
function markCutAttempts(draft: Draft): void {
  const working = draft.run.tasks.filter(({ state }) => state === "working");
  if (working.length === 0) return;
  const cutAt = draft.run.tasks.reduce(
    (last, { state, steps, activity }) =>
      state === "working" ? Math.max(last, steps.at(-1)?.at ?? 0, activity?.at ?? 0) : Math.max(last, mergedAt(steps)),
    0,
  );
  for (const { id, steps } of working)
    (draft.task(id) as TaskProgress).steps = steps.with(-1, { ...(steps.at(-1) as TaskStep), cutAt });
}

function mergedAt(steps: readonly TaskStep[]): number {
  return steps.findLast(({ state }) => state === "merged")?.at ?? 0;
}

function putOff(draft: Draft, task: TaskProgress): void {
  draft.move(task, task.isDelivered ? "delivered" : task.setback ? "sent-back" : "waiting");
}

function plan(draft: Draft, { tasks: definitions, removed, at }: EventOf<"planned">): void {
  const { run } = draft;
  const added: TaskProgress[] = [];
  for (const definition of definitions) {
    const known = draft.task(definition.id);
    if (known) Object.assign(known, definition);
    else added.push(newTask(definition, at));
  }
  const gone = new Set(removed);
  run.keysUsed += added.length;
  run.tasks = [...run.tasks.filter(({ id }) => !gone.has(id)), ...added];
  run.ids = run.tasks.map(({ id }) => id);
}

function withUsage(run: RunState, { agent, usage }: EventOf<"used">): RunState["spenders"] {
  const reviewers = run.rules.review?.by === "worker" ? run.rules.review.reviewers : [];
  const program = [...run.agents, ...reviewers].find(({ name }) => name === agent)?.program ?? "";
  const earlier = run.spenders.find((each) => each.name === agent && each.program === program);
  const sum = { calls: (earlier?.calls ?? 0) + 1, usage: addUsage(earlier?.usage ?? null, usage) };
  return [...run.spenders.filter((each) => each !== earlier), { name: agent, program, ...sum }];
}

function noteDelivery({ run, at }: Draft, { agent }: TaskProgress): void {
  Object.assign(run, { lastDeliveryAt: at, idleFailures: 0 });
  if (run.limits.length === 0) return;
  const program = run.agents.find(({ name }) => name === agent)?.program;
  run.limits = run.limits.filter((limit) => limit.program !== program || limit.until !== null);
}

function fail(draft: Draft, task: TaskProgress, { setback, keepsDelivery, idle }: EventOf<"failed">): void {
  const { run } = draft;
  Object.assign(task, { isDelivered: keepsDelivery, approvedBy: null });
  draft.move(task, "failed", setback);
  run.idleFailures = idle ? run.idleFailures + 1 : 0;
  if (run.idleFailures >= MOST_IDLE_FAILURES) {
    run.halted ??= "Three tasks in a row failed with nothing written, so no more were started.";
  } else if (setback.cause === "verify" && run.tipPasses === false) {
    run.halted ??= "The verify command was already failing without any task's work, so no more were started.";
  }
}

function merge(draft: Draft, { tip, tasks }: EventOf<"merged">): void {
  const { run } = draft;
  if (run.batch && run.rules.verifies) run.tipPasses = true;
  Object.assign(run, { tip, batch: null });
  const landed = new Set(tasks.map(({ task }) => task));
  // The rest of a failed batch may yet pass by itself, if verify timed out or is flaky.
  const units = run.suspects?.units.filter((unit) => !unit.some((id) => landed.has(id))) ?? [];
  run.suspects = units.length > 0 ? { units, setback: null } : null;
  for (const { task: id, commit, agent } of tasks) {
    const task = draft.task(id);
    if (!task) continue;
    Object.assign(task, { commit, agent, holdsWork: false, setback: null, contested: [], stopping: null });
    Object.assign(task, { builtOn: [], under: [] });
    draft.move(task, "merged");
    // It was told something while it was landing.
    if (task.messages.length > task.messagesRead) draft.revive(task);
  }
}
