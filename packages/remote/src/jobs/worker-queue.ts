import { type JobServer, SCHEMA } from "./job-server.ts";
import { type Answer, encode, type Report } from "./messages.ts";

const MOST_AT_ONCE = 100;

/** A worker's end of its queue. */
export class WorkerQueue {
  constructor(
    private readonly server: JobServer,
    private readonly name: string,
  ) {}

  create(): Promise<void> {
    return this.server.boss.createQueue(this.name);
  }

  /** Gives up the jobs that an earlier process of this worker had, so that nobody waits for them to expire. */
  async failLeftovers(): Promise<void> {
    const sql = `select id from ${SCHEMA}.job where name = $1 and state = 'active'`;
    const ids = (await this.server.query<{ id: string }>(sql, [this.name])).map(({ id }) => id);
    if (ids.length > 0) await this.server.boss.fail(this.name, ids);
  }

  /** Oldest first. It gives none while the server is out of reach. */
  async take(): Promise<{ id: string; text: string }[]> {
    const options = { batchSize: MOST_AT_ONCE, includeMetadata: true } as const;
    const jobs = await this.server.boss.fetch<{ text: string }>(this.name, options);
    return jobs.sort((a, b) => +a.createdOn - +b.createdOn).map(({ id, data }) => ({ id, text: data.text }));
  }

  /** Gives those of the jobs that are still this worker's. pg-boss counts a job's expiry from `started_on`. */
  async renew(jobs: readonly string[]): Promise<string[]> {
    if (jobs.length === 0) return [];
    const rows = await this.server.query<{ id: string }>(
      `update ${SCHEMA}.job set started_on = now() where name = $1 and id = any($2) and state = 'active' returning id`,
      [this.name, jobs],
    );
    return rows.map(({ id }) => id);
  }

  async report(job: string, reports: Report[]): Promise<void> {
    await this.server.query(`insert into ${SCHEMA}.reports (job, text) values ($1, $2)`, [job, encode(reports)]);
  }

  /** False if the job had expired or was withdrawn. Then the run never hears of this answer. */
  async answer(job: string, answer: Answer): Promise<boolean> {
    const response: unknown = await this.server.boss.complete(this.name, job, { text: encode(answer) });
    return (response as { affected: number }).affected > 0;
  }

  async remove(job: string): Promise<void> {
    await this.server.boss.deleteJob(this.name, job);
  }
}
