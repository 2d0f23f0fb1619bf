import { randomUUID } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Branches, GitError } from "@squad/git";
import { mergeBase } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import { type RunState, type TaskWork, taskOf } from "@squad/run";
import {
  type AttemptRequest,
  type AttemptResult,
  type AttemptWatch,
  checkScope,
  type RemoteRunTools,
  type Rival,
} from "@squad/run/internal";
import { writeDecisions } from "../decisions.ts";
import { type Answer, type AttemptJob, type Delivery, decode, type Report } from "../jobs/messages.ts";
import type { RunQueue, SentJob } from "../jobs/run-queue.ts";
import { keepTrying } from "../keep-trying.ts";
import { besides, type RunPlace, refOfJob } from "../transport.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { RunRefs } from "./run-refs.ts";

const INTERRUPTED: AttemptResult = {
  outcome: { kind: "interrupted" },
  ...{ work: null, changed: false, summary: null, usage: null, drift: [], ignored: [], notes: [], followUps: [] },
};

interface Parts {
  run: RunPlace;
  tools: RemoteRunTools;
  queue: RunQueue;
  dispatcher: Dispatcher;
  refs: RunRefs;
  branches: Branches;
  pushEvery: number;
  current(): RunState;
}

interface Sending {
  job: SentJob;
  sent: AttemptJob;
}

interface Ended extends Pick<Delivery, "result" | "mayStray"> {
  /** False if no answer came, and the result is only what the worker had pushed. */
  isAnswer: boolean;
}

const UNANSWERED: Ended = { result: INTERRUPTED, mayStray: false, isAnswer: false };

/** Makes attempts on other machines, and brings their work into this clone. */
export class RemoteAttempts {
  /** By task, the jobs whose ends are not in the run's log yet. */
  readonly #unrecorded = new Map<string, SentJob[]>();
  /** By task, a job whose end the next attempt has to collect: mostly, one that an earlier process of the run sent. */
  readonly #leftovers = new Map<string, Sending>();
  readonly #masker = createMasker({ environment: process.env });

  readonly #isResumed: boolean;

  constructor(private readonly parts: Parts) {
    const { startedAt, lastDeliveryAt } = parts.current();
    this.#isResumed = lastDeliveryAt > startedAt;
  }

  async findLeftovers(): Promise<void> {
    const state = this.parts.current();
    for (const { text, ...job } of await this.parts.queue.attempts()) {
      const sent = decode("toWorker", text) as AttemptJob;
      const { id } = sent.request.task;
      const task = taskOf(state, id);
      // If the log has newer work, it has the job's end already.
      const isOpen = task && task.state !== "merged" && (task.work?.commit ?? null) === sent.recorded;
      const spent = isOpen ? this.#leftovers.get(id)?.job : job;
      if (isOpen) this.#leftovers.set(id, { job, sent });
      if (spent) await this.parts.queue.remove(spent);
    }
  }

  isInUse(job: string): boolean {
    const waiting = Array.from(this.#leftovers.values(), (leftover) => leftover.job);
    return [...waiting, ...[...this.#unrecorded.values()].flat()].some(({ id }) => id === job);
  }

  /** Removes a task's jobs from the server, once the log says what came of them. */
  async forget(task: string): Promise<void> {
    const jobs = this.#unrecorded.get(task) ?? [];
    this.#unrecorded.delete(task);
    for (const job of jobs) await this.parts.queue.remove(job);
  }

  /** `here` makes the attempt on this machine, for one of the run's own agents. */
  async attempt(
    request: AttemptRequest,
    watch: AttemptWatch,
    here: (() => Promise<AttemptResult>) | null,
  ): Promise<AttemptResult> {
    const { refs } = this.parts;
    const masked = { ...request, prompt: this.#masker.mask(request.prompt) };
    const ended = (await this.#takeOver(masked, watch)) ?? (here ? null : await this.#send(masked, watch, []));
    const result = ended ? await this.#judge(masked, watch, ended) : await (here as () => Promise<AttemptResult>)();
    const commits = result.work ? [result.work.commit] : [];
    // If a stop cuts this short, the work is still on its branch in this clone.
    await refs.patiently(() => refs.publish(commits), watch.signal).catch(() => {});
    return result;
  }

  /** An earlier job's answer stands for this attempt if it had the same prompt. Otherwise only its work is taken. */
  async #takeOver(request: AttemptRequest, watch: AttemptWatch): Promise<Ended | null> {
    const leftover = this.#leftovers.get(request.task.id);
    if (!leftover) return null;
    this.#leftovers.delete(request.task.id);
    this.#keep(request.task.id, leftover.job);
    const isSame = leftover.sent.request.prompt === request.prompt;
    const ended = await this.#follow(leftover, request, watch, isSame ? watch.signal : AbortSignal.abort());
    return isSame && ended.isAnswer ? ended : null;
  }

  async #send(request: AttemptRequest, watch: AttemptWatch, rivals: Rival[]): Promise<Ended> {
    const { run, tools, queue, dispatcher, refs, branches, pushEvery } = this.parts;
    const { signal } = watch;
    const job = { id: randomUUID(), queue: dispatcher.queueOf(request.agent) ?? "" };
    const start = this.#isFirst(request) ? null : await branches.tipOf(request.task.branch);
    const hasBox = tools.hasBox(request.task.id);
    const message: AttemptJob = {
      type: "attempt",
      run,
      request,
      start,
      recorded: taskOf(this.parts.current(), request.task.id)?.work?.commit ?? null,
      rivals,
      pushEvery,
      timeout: tools.timeout ?? null,
      hasBox,
    };
    if (job.queue === "") return UNANSWERED;
    if (!request.isFinished) writeFileSync(`${this.#stemOf(request)}.prompt.md`, request.prompt);
    try {
      await refs.patiently(() => refs.publish([...request.onto, ...(start ? [start] : [])]), signal);
      this.#keep(request.task.id, job);
      await keepTrying(() => queue.send(job, message), { signal });
    } catch {
      // Both give up only once the attempt is interrupted.
      return UNANSWERED;
    }
    return this.#follow({ job, sent: message }, request, watch, signal);
  }

  async #follow(sending: Sending, request: AttemptRequest, watch: AttemptWatch, signal: AbortSignal): Promise<Ended> {
    const { dispatcher, refs } = this.parts;
    const { job } = sending;
    const take = (commit: string): Promise<void> => refs.fetch(commit).then(() => this.#moveBranch(request, commit));
    let soFar = Promise.resolve();
    const onReport = (report: Report): void => {
      // The work so far is only for a person to look at, so a failure to fetch it does no harm.
      if (report.type === "pushed") soFar = soFar.then(() => take(report.commit)).catch(() => {});
      else pass(report, this.#stemOf(request), watch);
    };
    const answer = await dispatcher.follow(job, { signal, onReport });
    await soFar;
    try {
      return await this.#collect(job, answer, request, watch);
    } catch (error) {
      if (!(error instanceof GitError && watch.signal.aborted)) throw error;
      // The interrupt ended a wait for the remote. The job stays on the server, with its answer.
      this.#unrecorded.set(
        request.task.id,
        this.#unrecorded.get(request.task.id)?.filter(({ id }) => id !== job.id) ?? [],
      );
      this.#leftovers.set(request.task.id, sending);
      return UNANSWERED;
    }
  }

  async #collect(job: SentJob, answer: Answer | null, request: AttemptRequest, watch: AttemptWatch): Promise<Ended> {
    const { refs, branches } = this.parts;
    const stem = this.#stemOf(request);
    if (answer?.type !== "result") {
      const result = await this.#salvage(job, request, watch.signal);
      if (answer) throw new Error(answer.message);
      return { result, mayStray: false, isAnswer: false };
    }
    const { work } = answer.result;
    if (work) await refs.patiently(() => refs.fetch(work.commit), watch.signal);
    if (work) await this.#moveBranch(request, work.commit);
    for (const commit of answer.setAside) {
      const branch = besides(request.task.branch, commit);
      await refs.patiently(() => refs.fetch(commit), watch.signal);
      if (!(await branches.tipOf(branch))) await branches.move(branch, null, commit);
    }
    writeDecisions(stem, answer.decisions);
    return { ...answer, isAnswer: true };
  }

  /** What a job that gave no result had pushed so far. */
  async #salvage(job: SentJob, request: AttemptRequest, signal: AbortSignal): Promise<AttemptResult> {
    const { run, refs, branches } = this.parts;
    const commit = await refs.patiently(() => refs.fetchRef(refOfJob(run.name, request.task.key, job.id)), signal);
    const from = commit ? "what it had pushed" : "where that attempt began";
    appendFileSync(`${this.#stemOf(request)}.log`, `\n== The worker gave no result. The task goes on from ${from}.\n`);
    if (!commit) return INTERRUPTED;
    await this.#moveBranch(request, commit);
    const base = (await mergeBase(branches.repository, commit, request.onto.at(-1) as string)) ?? commit;
    return { ...INTERRUPTED, work: { commit, base }, changed: commit !== base };
  }

  /** Only the run knows, when a worker ends, whose files are whose. A second job puts back what is another task's. */
  async #judge(request: AttemptRequest, watch: AttemptWatch, { result, mayStray }: Ended): Promise<AttemptResult> {
    const { declares, workspace } = this.parts.tools;
    if (result.outcome.kind !== "delivered" || !result.work) return result;
    const changed = mayStray ? await this.#changedBy(result.work) : [];
    const { refused } = checkScope(request.task.files, changed, { rivals: watch.rivals, strict: false, declares });
    if (refused.length === 0) {
      const commit = await workspace.deliver({ ...request.task, stem: this.#stemOf(request) }, result.work.commit);
      return { ...result, work: { ...result.work, commit } };
    }
    const owners = watch.rivals().filter(({ id }) => refused.some(({ owner }) => owner === id));
    const second = (await this.#send({ ...request, isFinished: true, holdsWork: true }, watch, owners)).result;
    return {
      ...result,
      outcome: second.outcome,
      ...(second.work && { work: second.work, changed: second.changed, drift: second.drift }),
    };
  }

  /** From the project's folder. No other task can declare a file above it. */
  async #changedBy({ base, commit }: TaskWork): Promise<string[]> {
    const { branches } = this.parts;
    const { prefix } = branches.repository;
    const changes = await branches.changesSince(base, commit);
    return changes.flatMap(({ path }) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  }

  async #moveBranch({ task }: AttemptRequest, commit: string): Promise<void> {
    const { branches } = this.parts;
    // It is new, unless the task had an earlier attempt.
    await branches.move(task.branch, null, commit).catch(async () => {
      branches.unlock(task.branch);
      await branches.move(task.branch, await branches.tipOf(task.branch), commit);
    });
  }

  /** Such a task has no branch yet. */
  #isFirst({ task, isFinished }: AttemptRequest): boolean {
    const steps = taskOf(this.parts.current(), task.id)?.steps ?? [];
    return !this.#isResumed && !isFinished && steps.filter(({ state }) => state !== "waiting").length === 1;
  }

  #keep(task: string, job: SentJob): void {
    this.#unrecorded.set(task, [...(this.#unrecorded.get(task) ?? []), job]);
  }

  #stemOf({ task }: AttemptRequest): string {
    return join(this.parts.tools.runFolder, task.key);
  }
}

function pass(report: Exclude<Report, { type: "pushed" }>, stem: string, watch: AttemptWatch): void {
  if (report.type === "activity") watch.onActivity(report.activity);
  else if (report.type === "session") watch.onSession(report.session);
  else {
    appendFileSync(`${stem}.log`, report.text);
    const line = report.text.split(/[\r\n]/).findLast((each) => each.trim() !== "" && !each.startsWith("== "));
    if (line) watch.onLine(line.trim());
  }
}
