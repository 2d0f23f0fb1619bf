import { messageOf } from "@squad/errors";
import { type AttemptJob, decode, type ToWorker } from "../jobs/messages.ts";
import { refOfJob } from "../transport.ts";
import type { ServedJob } from "./options.ts";
import { JobRun, type JobTools } from "./perform-job.ts";

/** The jobs that a worker has taken. An agent does one at a time, so a second run's job for it waits its turn. */
export class HeldJobs {
  readonly served: ServedJob[] = [];
  readonly #interrupts = new Map<string, AbortController>();
  readonly #underWay = new Map<string, JobRun>();
  /** By agent, the end of the last job that it was given. */
  readonly #turns = new Map<string, Promise<void>>();
  /** By run and then agent, the last job: its end, and the branch that it leaves checked out. */
  readonly #last = new Map<string, Map<string, { done: Promise<void>; branch: string }>>();
  /** By run, the removal of its worktrees. */
  readonly #closing = new Map<string, Promise<void>>();
  readonly #chores = new Set<Promise<void>>();
  #changedAt = performance.now();
  #onEnd = (): void => {};

  constructor(private readonly tools: JobTools) {}

  /** Since a job last came or ended. */
  get sinceLastChange(): number {
    return performance.now() - this.#changedAt;
  }

  get idleFor(): number {
    return this.#interrupts.size > 0 ? -1 : this.sinceLastChange;
  }

  nextEnd(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEnd = resolve;
    });
  }

  receive(id: string, text: string): void {
    const { queue } = this.tools;
    let message: ToWorker;
    try {
      message = decode("toWorker", text);
    } catch (error) {
      this.#track(queue.answer(id, { type: "fault", message: messageOf(error) }));
      return;
    }
    if (message.type === "attempt") {
      this.#begin(id, message);
      return;
    }
    if (message.type === "interrupt") this.#interrupts.get(message.job)?.abort();
    if (message.type === "run-ended") this.#endRun(message.run);
    const pushed = message.type === "push" && this.#underWay.get(message.job)?.pushSoFar();
    this.#track(Promise.resolve(pushed).then(() => queue.remove(id)));
  }

  /** A job that is no longer this worker's is interrupted. What it has done is still pushed, under its own ref. */
  async renew(): Promise<void> {
    const held = [...this.#interrupts.keys()];
    const renewed = new Set(await this.tools.queue.renew(held));
    for (const id of held) if (!renewed.has(id)) this.#interrupts.get(id)?.abort();
  }

  async settle(): Promise<void> {
    while (this.#chores.size > 0) await Promise.all(this.#chores);
  }

  #begin(id: string, job: AttemptJob): void {
    const { workspaces, ending } = this.tools;
    const [run, { agent, task }] = [job.run.name, job.request];
    const interrupt = new AbortController();
    this.#interrupts.set(id, interrupt);
    this.#changedAt = performance.now();
    const inRun = this.#last.get(run) ?? new Map();
    const previous = inRun.get(agent)?.branch;
    const turn = Promise.all([this.#turns.get(agent), this.#closing.get(run)]);
    const done = this.#track(
      turn.then(() => this.#perform(id, job, AbortSignal.any([interrupt.signal, ending]), previous)),
    );
    this.#turns.set(agent, done);
    this.#last.set(run, inRun.set(agent, { done, branch: workspaces.branchOf(refOfJob(run, task.key, id)) }));
  }

  async #perform(id: string, job: AttemptJob, signal: AbortSignal, previousBranch: string | undefined): Promise<void> {
    const { options, workspaces } = this.tools;
    const { task, agent } = job.request;
    try {
      options.onEvent?.({ type: "job-started", run: job.run.name, task: task.id, agent, title: task.title });
      const running = new JobRun(id, job, this.tools, signal);
      this.#underWay.set(id, running);
      const served = await running.perform();
      this.served.push(served);
      options.onEvent?.({ type: "job-ended", ...served });
      if (previousBranch) this.#track(workspaces.release(previousBranch));
    } finally {
      this.#interrupts.delete(id);
      this.#underWay.delete(id);
      this.#changedAt = performance.now();
      this.#onEnd();
    }
  }

  /** A resume of the run may send a job at any moment, which then waits for this. */
  #endRun(run: string): void {
    const before = [this.#closing.get(run), ...Array.from(this.#last.get(run)?.values() ?? [], ({ done }) => done)];
    this.#last.delete(run);
    this.#closing.set(run, this.#track(Promise.all(before).then(() => this.tools.workspaces.close(run))));
  }

  #track(work: Promise<unknown>): Promise<void> {
    const chore: Promise<void> = work
      .catch((error: unknown) => this.tools.options.onWarning?.(messageOf(error)))
      .then(() => void this.#chores.delete(chore));
    this.#chores.add(chore);
    return chore;
  }
}
