import { createHash } from "node:crypto";
import type { Kysely } from "kysely";
import { inBatches, insertAll } from "../sql/batches.ts";
import type { AnySchema } from "../sql/database.ts";
import type { Moved } from "../team-store.ts";
import { MOVED } from "./project-database.ts";
import type { ProjectTables } from "./sql-team-reader.ts";
import type { TeamSchema } from "./team-schema.ts";

type Table = Exclude<keyof TeamSchema, "team_projects">;

/** The column after `project` in each table's key. */
const KEYS: { [Name in Table]: keyof TeamSchema[Name] } = {
  team_tasks: "id",
  team_task_details: "id",
  team_dependencies: "task",
  team_agents: "name",
  team_sessions: "id",
  team_plans: "session",
  team_events: "seq",
  team_settings: "name",
  team_runs: "name",
  team_run_events: "run",
};
const TABLES = Object.keys(KEYS) as Table[];

/** All that a project has stored, by table and without its name. */
export type ProjectRows = Map<Table, Record<string, unknown>[]>;

export async function readRows(tables: ProjectTables): Promise<ProjectRows> {
  const rows: ProjectRows = new Map();
  for (const table of TABLES) rows.set(table, await readTable(tables, table));
  return rows;
}

export async function countRows({ db, project }: ProjectTables, table: Table): Promise<number> {
  const query = db.selectFrom(table).select(db.fn.countAll().as("count")).where("project", "=", project);
  // PostgreSQL gives a count as text.
  return Number((await query.executeTakeFirstOrThrow()).count);
}

export async function insertRows(tables: ProjectTables, rows: ProjectRows): Promise<void> {
  for (const [table, records] of rows) {
    const named = records.map((row) => ({ ...row, project: tables.project }));
    await insertAll<AnySchema, string>(tables, table, named);
  }
}

/** Whether the project holds these rows and no others, cell for cell. */
export async function holdsExactly(tables: ProjectTables, rows: ProjectRows): Promise<boolean> {
  for (const [table, records] of rows) if (digest(await readTable(tables, table)) !== digest(records)) return false;
  return true;
}

/** Gives the project's rows to a project of another name. In one statement, that could be taken for a silent server. */
export async function renameRows(tables: ProjectTables, name: string): Promise<void> {
  const { flavor, project } = tables;
  const db = tables.db as Kysely<AnySchema>;
  for (const [table, key] of Object.entries(KEYS)) {
    const rows = await db.selectFrom(table).select(key).distinct().where("project", "=", project).execute();
    const rename = db.updateTable(table).set({ project: name }).where("project", "=", project);
    const keys = rows.map((row) => row[key]);
    await inBatches(flavor, keys, (batch) => rename.where(key, "in", batch).execute());
  }
}

export async function markMoved(tables: ProjectTables, moved: Moved | null): Promise<void> {
  const { db, project } = tables;
  await db.deleteFrom("team_settings").where("project", "=", project).where("name", "=", MOVED).execute();
  if (moved) await insertAll(tables, "team_settings", [{ project, name: MOVED, value: JSON.stringify(moved) }]);
}

async function readTable({ db, project }: ProjectTables, table: Table): Promise<Record<string, unknown>[]> {
  const query = (db as Kysely<AnySchema>).selectFrom(table).selectAll().where("project", "=", project);
  const rows = await (table === "team_settings" ? query.where("name", "!=", MOVED) : query).execute();
  return rows.map(({ project: _, ...row }) => row);
}

/** The same for the same rows in any order. */
function digest(rows: Record<string, unknown>[]): string {
  const columns = Object.keys(rows[0] ?? {}).sort();
  const hash = (text: string): string => createHash("sha256").update(text).digest("base64");
  return hash(
    rows
      .map((row) => hash(JSON.stringify(row, columns)))
      .sort()
      .join(),
  );
}
