import { type JobServer, SCHEMA } from "./job-server.ts";
import { encode, type ToWorker } from "./messages.ts";

/** pg-boss takes less than a day. */
const LONGEST_LEASE_SECONDS = 86_399;

export interface SentJob {
  id: string;
  queue: string;
}

export interface JobNews {
  id: string;
  /** Null for a job that is gone. */
  state: "created" | "retry" | "active" | "completed" | "cancelled" | "failed" | null;
  isOverdue: boolean | null;
  answer: string | null;
  reports: string[] | null;
}

/** A run's end of its workers' queues. */
export class RunQueue {
  readonly #key: string;

  constructor(
    private readonly server: JobServer,
    run: string,
    private readonly leaseMs: number,
  ) {
    this.#key = `${server.project} ${run}`;
  }

  /** Sending one id twice makes one job. A job that expires is not sent again: the run picks the next agent. */
  async send({ id, queue }: SentJob, message: ToWorker): Promise<void> {
    const expireInSeconds = Math.min(Math.ceil(this.leaseMs / 1000), LONGEST_LEASE_SECONDS);
    const mark = message.type === "attempt" ? { singletonKey: this.#key } : {};
    await this.server.boss.send(queue, { text: encode(message) }, { id, retryLimit: 0, expireInSeconds, ...mark });
  }

  async has({ id, queue }: SentJob): Promise<boolean> {
    return (await this.server.boss.getJobById(queue, id)) !== null;
  }

  /** The attempts that any process of this run has sent, and whose ends it has not recorded. Oldest first. */
  attempts(): Promise<(SentJob & Pick<JobNews, "state"> & { text: string })[]> {
    const sql = `select id, name as queue, state::text, data->>'text' as text from ${SCHEMA}.job where singleton_key = $1`;
    return this.server.query(`${sql} order by created_on`, [this.#key]);
  }

  /** The jobs that have something to tell, or that nobody has taken yet. Each report is given once. */
  news(jobs: readonly SentJob[]): Promise<JobNews[]> {
    return this.server.query(
      `with said as (delete from ${SCHEMA}.reports where job = any($1) returning job, seq, text),
         reports as (select job as id, json_agg(text order by seq) as reports from said group by job),
         jobs as (
           select id, state::text, state = 'active' and started_on + expire_in < now() as "isOverdue", output->>'text' as answer
           from ${SCHEMA}.job where name = any($2) and id = any($1))
       select * from unnest($1::uuid[]) as asked(id) left join jobs using (id) left join reports using (id)
       where state is distinct from 'active' or "isOverdue" or reports is not null`,
      [jobs.map(({ id }) => id), [...new Set(jobs.map(({ queue }) => queue))]],
    );
  }

  /** Fails every job whose worker has been silent for its lease. */
  expire(): Promise<void> {
    return this.server.boss.expire();
  }

  async cancel({ id, queue }: SentJob): Promise<void> {
    await this.server.boss.cancel(queue, id);
  }

  async remove({ id, queue }: SentJob): Promise<void> {
    await this.server.boss.deleteJob(queue, id);
  }

  /** Clears away what runs that were never resumed have left. */
  async tidy(): Promise<void> {
    await this.server.boss.maintain();
    await this.server.query(`delete from ${SCHEMA}.reports where at < now() - interval '14 days'`);
  }
}
