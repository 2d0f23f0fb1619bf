import { messageOf } from "@squad/errors";
import type { AttemptOutcome, AttemptResult } from "../loop/jobs.ts";
import { setbacks } from "../loop/setbacks.ts";
import type { Setback } from "../state/events.ts";
import { someOf } from "../state/views.ts";
import type { WorkActivity, Worker } from "../worker.ts";
import type { Obstacle, SavedWork, SaveOptions, TaskPlace, Workspace } from "../workspace/index.ts";
import { callWorker, type WorkerReply } from "./call-worker.ts";
import { isCheck } from "./check-task.ts";
import { subjectOf } from "./commit-message.ts";
import { readMarkers } from "./markers.ts";
import { describeFolder } from "./prompt.ts";
import { checkScope, type Declares, isTest, type Rival } from "./scope.ts";
import { TaskLog } from "./task-log.ts";

const LONGEST_SUMMARY = 4000;
// An agent that cannot work on any task may well say so and exit with 0.
const CANNOT_WORK = /\b(quota|limits?|credits?|billing|log(ged)? ?in|api key|unauthorized|permissions?|overloaded)\b/i;
// Narrower, as it overrules work that is there, and a summary may well speak of a login form or a limit.
const WAS_REFUSED =
  /\b(out of (quota|credits?)|quota (is |was )?(exceeded|exhausted|spent)|exceeded .{0,20}quota|limit (was |is )?(reached|exceeded)|(hit|reached) your .{0,20}limit|balance is too low|not logged in|please (log|sign) ?in|invalid api key|permission denied|overloaded)\b|\/login\W*$|\?\s*$/i;

/** One attempt at one task. It is plain JSON, and holds no command line and no path of a machine. */
export interface AttemptRequest {
  task: { id: string; title: string; key: string; branch: string; files: string[] };
  agent: string;
  attempt: number;
  prompt: string;
  /** The run's tip, then the unverified work that the task builds on. */
  onto: string[];
  /** What its earlier attempts were built on. */
  under?: string[] | undefined;
  session: string | null;
  /** Its branch has earlier work, which may be why install or setup fails. */
  holdsWork: boolean;
  /** Its worker has finished, so the work is only judged. */
  isFinished: boolean;
  verifies: boolean;
  strictScope: boolean;
}

export interface AttemptWatch {
  /** Interrupts the worker. Its work is saved, and the result still comes. */
  signal: AbortSignal;
  /** The tasks whose files it must leave alone, asked when its worker has ended. */
  rivals(): readonly Rival[];
  /** Null when the worker begins. */
  onActivity(activity: WorkActivity | null): void;
  onSession(session: string): void;
  /** The worker has ended, and its work is about to be saved. */
  onWorked?(): void;
  /** The last line that was printed. */
  onLine(line: string): void;
}

/** The machine on which an attempt is made. */
export interface AttemptTools {
  workspace: Workspace;
  worker: Worker;
  /** Where the task's log, prompt and copies go: `<stem>.log` and so on. */
  stem: string;
  timeout: number | undefined;
  declares: Declares;
  ownBox: SaveOptions["ownBox"];
}

const NOTHING = {
  work: null,
  changed: false,
  summary: null,
  drift: [],
  ignored: [],
  notes: [],
  followUps: [],
  usage: null,
};

/** Prepares the agent's worktree, lets the worker work, saves what it left, and judges that. */
export async function performAttempt(
  request: AttemptRequest,
  tools: AttemptTools,
  watch: AttemptWatch,
): Promise<AttemptResult> {
  const { task, agent, attempt } = request;
  const { workspace, stem } = tools;
  const { signal } = watch;
  const log = new TaskLog([`${stem}.log`], watch.onLine);
  const place: TaskPlace = { id: task.id, branch: task.branch, files: task.files, stem };
  const worktree = workspace.agent(agent);
  const beginning = await worktree
    .begin(place, request.onto, { signal, onStep: (step) => log.heading(step), onOutput: log.write }, request.under)
    .catch((error) => (signal.aborted ? null : Promise.reject(error)));
  const prepared = log.tail();
  if (!beginning) return { ...NOTHING, outcome: { kind: "interrupted" } };
  if (beginning.kind === "bases-conflict") return { ...NOTHING, outcome: beginning };
  if (beginning.setupFailure && !request.holdsWork) {
    const { step, cause } = beginning.setupFailure;
    return {
      ...NOTHING,
      notes: beginning.notes,
      outcome: { kind: "unprepared", setback: setbacks.preparation(step, cause, prepared) },
    };
  }

  log.heading(`attempt ${attempt}, by ${agent}`);
  watch.onActivity(null);
  const isOnlyJudged = request.isFinished && beginning.continues;
  const reply: WorkerReply = isOnlyJudged
    ? { failure: null, interrupted: false, limit: null, markers: readMarkers(""), output: "", usage: null }
    : await callWorker(tools.worker, {
        ...{ task: task.id, agent, attempt, signal, log, timeout: tools.timeout },
        folder: worktree.folder,
        environment: worktree.environment(),
        prompt: [request.prompt, describeFolder(beginning, prepared)].filter(Boolean).join("\n"),
        promptFile: `${stem}.prompt.md`,
        session: request.session ?? undefined,
        onActivity: watch.onActivity,
        onSession: watch.onSession,
      });
  watch.onWorked?.();
  const message = `${subjectOf(task.title)}\n\nTask ${task.id}, by ${agent}`;
  let saved = await worktree.save({ message, ownBox: tools.ownBox });
  const { ignored, notes } = saved;
  const scope = checkScope(task.files, saved.changed, { ...tools, rivals: watch.rivals, strict: request.strictScope });
  // Such conflicts get an attempt of their own, or a kill in the middle of it would pass for finished work.
  const hasConflicts = isOnlyJudged && beginning.conflicts.length > 0;
  let outcome = hasConflicts ? sentBack(setbacks.conflict(beginning.conflicts)) : outcomeOfWorker(reply, saved);
  if (!outcome && scope.refused.length > 0) {
    saved = await worktree.putBack(scope.refused.map(({ file }) => file));
    outcome = sentBack(setbacks.scope(scope.refused, `${stem}.refused`));
  }
  outcome ??= outcomeOfWork(request, reply, saved, tools.declares);
  let { commit } = saved;
  try {
    if (outcome.kind === "delivered") commit = await workspace.deliver(place, commit);
  } catch (error) {
    outcome = { kind: "unsigned", message: log.clean(messageOf(error)) };
  }
  return {
    outcome,
    work: { commit, base: saved.base },
    changed: saved.changed.length > 0,
    summary: summaryOf(request, reply, saved, outcome),
    drift: [...scope.refused.map(({ file }) => file), ...scope.drift],
    ignored,
    notes: [...beginning.notes, ...notes].map(log.clean),
    followUps: reply.markers.followUps,
    usage: reply.usage,
  };
}

/** Null if the worker has finished, and what it left is whole. */
function outcomeOfWorker(reply: WorkerReply, saved: SavedWork): AttemptOutcome | null {
  const { obstacle } = saved;
  const { interrupted, limit, markers, failure, output } = reply;
  if (interrupted) return { kind: "interrupted" };
  if (limit) return { kind: "limit", resetAt: limit.resetAt };
  if (markers.question !== null) return { kind: "question", question: markers.question };
  if (failure) return { kind: "setback", setback: setbacks.worker(failure, output), idle: isIdle(saved) };
  return obstacle && sentBack(setbackOf(obstacle));
}

function outcomeOfWork(
  { task, verifies, isFinished, holdsWork }: AttemptRequest,
  reply: WorkerReply,
  saved: SavedWork,
  declares: Declares,
): AttemptOutcome {
  const { changed, ignored, wrote } = saved;
  const { noChange, rest } = reply.markers;
  const delivered = (remark: string | null): AttemptOutcome => ({
    kind: "delivered",
    onlyTests: changed.length > 0 && changed.every(isTest),
    remark,
  });
  const lastWords = lastLines(rest || reply.output, 3);
  const offTarget = `It changed none of its declared files: ${someOf(task.files)}.`;
  if (changed.length > 0) {
    const isUnconfirmed = !wrote && !isFinished && noChange === null;
    // What an earlier attempt left may be half done, and a worker that could not start has not looked at it.
    if (isUnconfirmed && WAS_REFUSED.test(lastLines(rest || reply.output, 1) ?? ""))
      return { kind: "setback", setback: setbacks.noChange(lastWords), idle: true };
    if (task.files.length > 0 && !changed.some((file) => declares(task.files, file))) return delivered(offTarget);
    return delivered(isUnconfirmed ? "Its last attempt changed nothing, so all of this is from an earlier one." : null);
  }
  if (isFinished && holdsWork) return delivered("The work under it already has all of its changes.");
  if (noChange !== null)
    return delivered(`It changed nothing: ${(noChange || "no reason was given").replace(/(?<=[\p{L}\p{N}])$/u, ".")}`);
  if (isCheck(task.title)) {
    if (!verifies) return delivered("It changed nothing, and nothing was checked, as there is no verify command.");
    return delivered(
      task.files.length > 0 ? `${offTarget} It reads as a check, so it is done as verify passes.` : null,
    );
  }
  if (ignored.length > 0) return sentBack(setbacks.onlyIgnored(ignored));
  return { kind: "setback", setback: setbacks.noChange(lastWords), idle: CANNOT_WORK.test(lastWords ?? "") };
}

/** The ignored logs and caches that an agent program leaves wherever it starts are no work. */
function isIdle({ wrote, changed, ignored }: SavedWork): boolean {
  return !wrote || changed.length + ignored.length === 0;
}

function summaryOf(
  { verifies }: AttemptRequest,
  { markers }: WorkerReply,
  { changed }: SavedWork,
  outcome: AttemptOutcome,
): string | null {
  const said = lastLines(markers.rest, 50);
  if (outcome.kind !== "delivered" || changed.length > 0) return said;
  return markers.noChange || (verifies ? said : [said, outcome.remark].filter(Boolean).join("\n"));
}

function lastLines(text: string, count: number): string | null {
  return text.trim().split("\n").slice(-count).join("\n").slice(-LONGEST_SUMMARY) || null;
}

function sentBack(setback: Setback): AttemptOutcome {
  return { kind: "setback", setback, idle: false };
}

function setbackOf({ kind, files, output }: Obstacle): Setback {
  if (kind === "unreadable") return setbacks.unreadable(output);
  return setbacks[kind === "nested-repository" ? "nestedRepository" : kind](files);
}
