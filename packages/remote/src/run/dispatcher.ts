import { randomUUID } from "node:crypto";
import { messageOf } from "@squad/errors";
import { ABSENT_AFTER_MS, type PresentAgent, presentAgents } from "../jobs/agents.ts";
import type { JobServer } from "../jobs/job-server.ts";
import { type Answer, decode, PROTOCOL, type Report, type ToWorker } from "../jobs/messages.ts";
import type { JobNews, RunQueue, SentJob } from "../jobs/run-queue.ts";
import { pause } from "../keep-trying.ts";

const JOBS_POLL_MS = 50;
const AGENTS_POLL_MS = 500;
/** After the server was out of reach, the workers get this long to renew their leases. */
const GRACE_MS = 5000;
/** How long an interrupted job may take to save and push its work. */
const STOPPING_MS = 30_000;

export interface JobWatch {
  /** Interrupts the job. Its answer still comes. */
  signal: AbortSignal;
  onReport(report: Report): void;
}

interface Followed extends JobWatch {
  job: SentJob;
  /** When the worker was told to stop. */
  interruptedAt: number | null;
  end(answer: Answer | Error | null): void;
}

export interface DispatcherOptions {
  server: JobServer;
  queue: RunQueue;
  leaseMs: number;
  onAgents(agents: PresentAgent[]): void;
  warn(message: string): void;
}

/** Knows which agents are there, and follows the jobs that they were sent, all with one poll. */
export class Dispatcher {
  #agents = new Map<string, PresentAgent>();
  #agentsSeen = "";
  readonly #followed = new Map<string, Followed>();
  readonly #stop = new AbortController();
  #troubleAt: number | null = null;
  #expiresFrom = performance.now() + GRACE_MS;
  #polling: Promise<void> | undefined;

  constructor(private readonly options: DispatcherOptions) {}

  async start(): Promise<void> {
    await this.#readAgents();
    this.#polling = this.#poll();
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#polling;
  }

  get queues(): string[] {
    return [...new Set(Array.from(this.#agents.values(), ({ queue }) => queue))];
  }

  queueOf(agent: string): string | undefined {
    return this.#agents.get(agent)?.queue;
  }

  tell(queue: string, message: ToWorker): Promise<void> {
    return this.options.queue.send({ id: randomUUID(), queue }, message);
  }

  /** Gives the job's answer, or null if its worker went silent or left. */
  follow(job: SentJob, watch: JobWatch): Promise<Answer | null> {
    return new Promise((resolve, reject) => {
      const end = (answer: Answer | Error | null): void => {
        this.#followed.delete(job.id);
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      };
      this.#followed.set(job.id, { ...watch, job, interruptedAt: null, end });
    });
  }

  async #poll(): Promise<void> {
    const { signal } = this.#stop;
    for (let agentsAt = 0; !signal.aborted; await pause(this.#troubleAt ? AGENTS_POLL_MS : JOBS_POLL_MS, signal)) {
      try {
        if (performance.now() >= agentsAt) {
          await this.#readAgents();
          agentsAt = performance.now() + AGENTS_POLL_MS;
        }
        if (this.#followed.size > 0) await this.#followJobs();
        this.#troubleAt = null;
      } catch (error) {
        this.#noteTrouble(error);
      }
    }
  }

  #noteTrouble(error: unknown): void {
    const now = performance.now();
    if (this.#troubleAt === null) this.options.warn(`The workers cannot be reached for now. ${messageOf(error)}`);
    this.#troubleAt ??= now;
    this.#expiresFrom = now + GRACE_MS;
    // A stop must not wait for the server. The job stays there, for a resume to find.
    if (now - this.#troubleAt < GRACE_MS) return;
    for (const { signal, end } of this.#followed.values()) if (signal.aborted) end(null);
  }

  async #readAgents(): Promise<void> {
    const { server, leaseMs, onAgents, warn } = this.options;
    const present = await presentAgents(server, Math.min(leaseMs, ABSENT_AFTER_MS));
    const seen = JSON.stringify(present);
    if (seen === this.#agentsSeen) return;
    this.#agentsSeen = seen;
    const others = present.filter(({ protocol }) => protocol !== PROTOCOL).map(({ name }) => name);
    if (others.length > 0) warn(`Another version of Squad runs ${others.join(", ")}, so no task goes there.`);
    const usable = present.filter(({ protocol }) => protocol === PROTOCOL);
    this.#agents = new Map(usable.map((agent) => [agent.name, agent]));
    onAgents(usable);
  }

  async #followJobs(): Promise<void> {
    const { queue } = this.options;
    const news = await queue.news(Array.from(this.#followed.values(), ({ job }) => job));
    const present = new Set(this.queues);
    for (const each of news) await this.#takeIn(each, present);
    if (news.some(({ isOverdue }) => isOverdue) && performance.now() > this.#expiresFrom) await queue.expire();
    for (const followed of this.#followed.values())
      if (followed.signal.aborted) await this.#interrupt(followed, present);
  }

  async #takeIn({ id, state, answer, reports }: JobNews, present: Set<string>): Promise<void> {
    const followed = this.#followed.get(id) as Followed;
    const isUntaken = state === "created" || state === "retry";
    if (isUntaken && !present.has(followed.job.queue)) return this.options.queue.cancel(followed.job);
    try {
      for (const report of (reports ?? []).flatMap((text) => decode("reports", text))) followed.onReport(report);
      if (state === "completed") followed.end(decode("answer", answer ?? ""));
      else if (!isUntaken && state !== "active") followed.end(null);
    } catch (error) {
      followed.end(error as Error);
    }
  }

  async #interrupt(followed: Followed, present: Set<string>): Promise<void> {
    const { job, interruptedAt } = followed;
    if (interruptedAt === null) {
      await this.tell(job.queue, { type: "interrupt", job: job.id });
      followed.interruptedAt = performance.now();
    } else if (!present.has(job.queue) || performance.now() - interruptedAt > STOPPING_MS) {
      await this.options.queue.cancel(job);
    }
  }
}
