import { messageOf } from "@squad/errors";
import { conclude } from "./loop/conclude.ts";
import { type Job, type JobResult, wantedJobs } from "./loop/jobs.ts";
import { nextSteps, type Surroundings } from "./loop/next-steps.ts";
import type { RunLogEvent, RunStep } from "./state/events.ts";
import { reduceRun } from "./state/reduce.ts";
import type { RunState } from "./state/state.ts";

/** How soon a request from another process is seen. */
const POLL_MS = 300;
/** Steps that bear on no other job's result. */
const ROUTINE = new Set<RunStep["type"]>(["activity", "session", "saved", "used", "delivered"]);

/** A run's log. Others write to it too. */
export interface RunJournal {
  /** Null, with nothing stored, if the log has moved past `run.cursor`. It may store other steps than those given. */
  append(run: RunState, steps: RunStep[]): Promise<RunLogEvent[] | null>;
  /** The events after `run.cursor`. */
  refresh(run: RunState): Promise<RunLogEvent[]>;
  /** By the clock that stamps the events. */
  now(): number;
}

export interface JobControl {
  signal: AbortSignal;
  /** The run as it is at this moment. */
  current(): RunState;
  /** Adds a step to the log while the job goes on. */
  report(step: RunStep): void;
}

export interface DriverOptions extends Omit<Surroundings, "now"> {
  journal: RunJournal;
  perform(job: Job, control: JobControl): Promise<JobResult>;
  /** Stops the run. */
  signal?: AbortSignal | undefined;
  /** Told of each event, with the run just after it. */
  onEvent?: ((event: RunLogEvent, run: RunState) => void) | undefined;
}

interface RunningJob {
  resource: string;
  stop: AbortController;
  settled: Promise<void>;
}

/** Takes a started run to its end: stores the loop's steps, and keeps the jobs that the state calls for going. */
export class RunDriver {
  #run: RunState;
  #wanted = new Set<string>();
  readonly #running = new Map<string, RunningJob>();
  /** Each gives its steps from the state that they will follow, so it may be asked again. */
  readonly #pending: { steps(run: RunState): RunStep[]; ends?: string }[] = [];
  #wake = (): void => {};

  constructor(
    started: RunState,
    private readonly options: DriverOptions,
  ) {
    this.#run = started;
  }

  /** Adds steps from outside the loop, such as a change of agents. */
  add(steps: (run: RunState) => RunStep[]): void {
    this.#pending.push({ steps });
    this.#wake();
  }

  async drive(): Promise<RunState> {
    const { journal, signal } = this.options;
    const stop = (): void => {
      // Workers stop at once, even if the store is out of reach.
      for (const [key, job] of this.#running) if (key.startsWith("attempt")) job.stop.abort();
      this.#wake();
    };
    signal?.addEventListener("abort", stop);
    try {
      for (let pollAt = 0; this.#run.endedAt === null; ) {
        if (performance.now() >= pollAt) {
          this.#apply(await journal.refresh(this.#run));
          pollAt = performance.now() + POLL_MS;
        }
        if (!(await this.#step())) await this.#sleep(pollAt - performance.now());
      }
      return this.#run;
    } finally {
      signal?.removeEventListener("abort", stop);
      for (const job of this.#running.values()) job.stop.abort();
      await Promise.all(Array.from(this.#running.values(), ({ settled }) => settled));
    }
  }

  /** False if there is nothing to do for now. */
  async #step(): Promise<boolean> {
    const { journal, signal } = this.options;
    const run = this.#run;
    const mustStop = signal?.aborted && !run.stopping;
    const taken = mustStop ? [] : this.#takePending();
    const steps: RunStep[] = mustStop
      ? [{ type: "requested", request: { type: "stop" }, forResume: false }]
      : taken.length > 0
        ? taken.flat()
        : nextSteps(run, { ...this.options, now: journal.now() });
    const events = steps.length > 0 ? await journal.append(run, steps) : [];
    for (const { ends } of events ? this.#pending.splice(0, taken.length) : [])
      if (ends !== undefined) this.#running.delete(ends);
    this.#apply(events ?? (await journal.refresh(run)));
    return steps.length + taken.length > 0;
  }

  /** The steps of the first that are pending. Several share one write, as long as none can affect another's steps. */
  #takePending(): RunStep[][] {
    const taken: RunStep[][] = [];
    for (const pending of this.#pending) {
      const steps = pending.steps(this.#run);
      const isRoutine = steps.every(({ type }) => ROUTINE.has(type));
      if (isRoutine || taken.length === 0) taken.push(steps);
      if (!isRoutine) break;
    }
    return taken;
  }

  #apply(events: RunLogEvent[]): void {
    for (const event of events) {
      this.#run = reduceRun(this.#run, [event]);
      this.options.onEvent?.(event, this.#run);
    }
    const jobs = wantedJobs(this.#run);
    this.#wanted = new Set(jobs.map(({ key }) => key));
    for (const [key, job] of this.#running) if (!this.#wanted.has(key)) job.stop.abort();
    const inUse = new Set(Array.from(this.#running.values(), ({ resource }) => resource));
    for (const job of jobs) {
      if (!this.#running.has(job.key) && !inUse.has(job.resource)) this.#start(job);
      if (this.#running.has(job.key)) inUse.add(job.resource);
      if (job.kind === "attempt" && job.interrupted) this.#running.get(job.key)?.stop.abort();
    }
  }

  #start(job: Job): void {
    const { key, resource } = job;
    const { perform, journal } = this.options;
    const stop = new AbortController();
    // An attempt's result always counts, as it says where its work is.
    const counts = (): boolean => this.#wanted.has(key) && (job.kind === "attempt" || !stop.signal.aborted);
    const report = (step: RunStep): void => this.add(() => (counts() ? [step] : []));
    const settled = perform(job, { signal: stop.signal, current: () => this.#run, report })
      .catch((error): JobResult => ({ kind: "fault", message: messageOf(error) }))
      .then((result) => {
        this.#pending.push({ steps: (run) => (counts() ? conclude(run, job, result, journal.now()) : []), ends: key });
        this.#wake();
      });
    this.#running.set(key, { resource, stop, settled });
  }

  #sleep(ms: number): Promise<void> {
    if (this.#pending.length > 0) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.max(0, ms));
      this.#wake = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
