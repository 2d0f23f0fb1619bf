import type { TeamStore } from "@squad/registry";
import { postgresOf, RegistryError, type SqlConnection } from "@squad/registry/internal";
import PgBoss from "pg-boss";
import { RemoteError } from "../remote-error.ts";

export const SCHEMA = "squad_jobs";
/** A result waits this long for its run to be resumed. */
const KEPT_SECONDS = 14 * 86_400;

const TABLES = `
  select pg_advisory_xact_lock(hashtext('${SCHEMA}'));
  create table if not exists ${SCHEMA}.agents (
    project text, name text, program text not null, queue text not null, process text not null,
    protocol integer not null, seen_at timestamptz not null, primary key (project, name));
  create table if not exists ${SCHEMA}.reports (
    job uuid, seq bigserial, text text not null, at timestamptz not null default now(), primary key (job, seq))`;

/** pg-boss, on a connection like the store's own, with two tables beside it: who is there, and what they report. */
export interface JobServer {
  boss: PgBoss;
  /** Keeps projects apart, also those of one name in different schemas. */
  project: string;
  query<Row>(sql: string, values?: readonly unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}

export function requirePostgres(store: TeamStore): NonNullable<ReturnType<typeof postgresOf>> {
  const access = postgresOf(store);
  if (access) return access;
  const fix = "To move the tasks there, run: squad store move postgres://…";
  throw new RemoteError("needs-postgres", `Work on several machines needs the team store on PostgreSQL. ${fix}`);
}

export async function openJobServer(store: TeamStore): Promise<JobServer> {
  const access = requirePostgres(store);
  const connection = await access.connect();
  try {
    return await prepare(connection, access.project);
  } catch (error) {
    await connection.close();
    // pg-boss wraps some errors of the connection.
    const cause = (error as { actual?: unknown }).actual;
    throw cause instanceof RegistryError ? cause : error;
  }
}

async function prepare(connection: SqlConnection, project: string): Promise<JobServer> {
  const query = connection.query as JobServer["query"];
  const boss = new PgBoss({
    db: { executeSql: async (sql, values): Promise<{ rows: unknown[] }> => ({ rows: await query(sql, values) }) },
    schema: SCHEMA,
    // A run asks for expiry itself, at the moment when a job is overdue.
    supervise: false,
    schedule: false,
    archiveCompletedAfterSeconds: KEPT_SECONDS,
  });
  await boss.start();
  const [found] = await query<{ schema: string; made: string | null }>(
    `select current_schema()::text as schema, to_regclass('${SCHEMA}.reports')::text as made`,
  );
  if (!found?.made) await query(TABLES);
  return {
    boss,
    project: JSON.stringify([found?.schema, project]),
    query,
    close: () => boss.stop({ graceful: false }).finally(() => connection.close()),
  };
}
