import type { ColumnDefinitionBuilder, CreateTableBuilder, Kysely } from "kysely";
import { holdsOf } from "../beads/holds.ts";
import { type AnySchema, type ColumnType, NUMBER } from "../sql/database.ts";
import type { Format, Migration } from "../sql/migrate.ts";
import type { AgentState } from "../team-records.ts";

/** Lists and records are JSON text. */
export interface TeamSchema {
  team_projects: { project: string; last_write: string };
  team_tasks: {
    project: string;
    id: string;
    position: number;
    title: string;
    type: string;
    status: string;
    priority: number;
    assignee: string | null;
    spec: string | null;
    files: string;
    text_files: string;
    labels: string;
    commit_id: string | null;
    created_at: number;
    updated_at: number;
    closed_at: number | null;
    holds: string | null;
    /** The last plan that had the task, and its place there. Copied from `team_plans`, so that one index orders claims. */
    session?: number | null;
    plan_position?: number | null;
  };
  team_task_details: { project: string; id: string; description: string; source: string; tracked: string };
  team_dependencies: { project: string; task: string; depends_on: string; type: string };
  team_agents: {
    project: string;
    name: string;
    role: string | null;
    rig: string | null;
    workspace: string | null;
    state: AgentState;
    revives_to: AgentState | null;
    task: string | null;
    started_at: number;
    last_activity: number;
  };
  team_sessions: { project: string; id: number; targets: string; started_at: number; ended_at: number | null };
  team_plans: { project: string; session: number; task: string; position: number; wave: number; agent: string | null };
  team_events: {
    project: string;
    seq: number;
    at: number;
    session: number | null;
    type: string;
    agent: string | null;
    task: string | null;
    data: string;
  };
  team_settings: { project: string; name: string; value: string };
  team_runs: {
    project: string;
    name: string;
    number: number;
    data: string;
    last_seq: number;
    owner: string | null;
    owned_at: number | null;
    created_at: number;
    updated_at: number;
  };
  team_run_events: { project: string; run: string; seq: number; at: number; data: string };
}

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

type Table = CreateTableBuilder<string, string>;

/** Every table's key starts with the project. */
function tableMaker(db: Kysely<AnySchema>, nameType: ColumnType): (name: keyof TeamSchema, ...key: string[]) => Table {
  return (name, ...key) =>
    (db.schema.createTable(name) as Table)
      .addColumn("project", nameType, required)
      .addPrimaryKeyConstraint(`${name}_key`, ["project", ...key]);
}

const migrations: Migration[] = [
  async ({ db, flavor: { nameType, keyType, textType } }): Promise<void> => {
    const table = tableMaker(db, nameType);
    const index = (on: keyof TeamSchema, name: string, ...columns: string[]): Promise<void> =>
      db.schema
        .createIndex(`${on}_${name}`)
        .on(on)
        .columns(["project", ...columns])
        .execute();

    await table("team_projects").addColumn("last_write", nameType, required).execute();
    await table("team_tasks", "id")
      .addColumn("id", keyType, required)
      .addColumn("position", "integer", required)
      .addColumn("title", textType, required)
      .addColumn("type", nameType, required)
      .addColumn("status", nameType, required)
      .addColumn("priority", NUMBER, required)
      .addColumn("assignee", textType)
      .addColumn("spec", textType)
      .addColumn("files", textType, required)
      .addColumn("text_files", textType, required)
      .addColumn("labels", textType, required)
      .addColumn("commit_id", textType)
      .addColumn("created_at", NUMBER, required)
      .addColumn("updated_at", NUMBER, required)
      .addColumn("closed_at", NUMBER)
      .addColumn("session", "integer")
      .addColumn("plan_position", "integer")
      .execute();
    await index("team_tasks", "urgency", "status", "priority", "position");
    await index("team_tasks", "position", "position");
    await index("team_tasks", "planned", "session", "status", "priority", "plan_position");
    await table("team_task_details", "id")
      .addColumn("id", keyType, required)
      .addColumn("description", textType, required)
      .addColumn("source", textType, required)
      .addColumn("tracked", textType, required)
      .execute();
    await table("team_dependencies", "task", "type", "depends_on")
      .addColumn("task", keyType, required)
      .addColumn("depends_on", keyType, required)
      .addColumn("type", nameType, required)
      .execute();
    await index("team_dependencies", "target", "depends_on", "type", "task");
    await table("team_agents", "name")
      .addColumn("name", nameType, required)
      .addColumn("role", textType)
      .addColumn("rig", textType)
      .addColumn("workspace", textType)
      .addColumn("state", nameType, required)
      .addColumn("revives_to", nameType)
      .addColumn("task", keyType)
      .addColumn("started_at", NUMBER, required)
      .addColumn("last_activity", NUMBER, required)
      .execute();
    await table("team_sessions", "id")
      .addColumn("id", "integer", required)
      .addColumn("targets", textType, required)
      .addColumn("started_at", NUMBER, required)
      .addColumn("ended_at", NUMBER)
      .execute();
    await table("team_plans", "session", "task")
      .addColumn("session", "integer", required)
      .addColumn("task", keyType, required)
      .addColumn("position", "integer", required)
      .addColumn("wave", "integer", required)
      .addColumn("agent", nameType)
      .execute();
    await table("team_events", "seq")
      .addColumn("seq", "integer", required)
      .addColumn("at", NUMBER, required)
      .addColumn("session", "integer")
      .addColumn("type", nameType, required)
      .addColumn("agent", nameType)
      .addColumn("task", keyType)
      .addColumn("data", textType, required)
      .execute();
    await index("team_events", "session", "session", "seq");
    await index("team_events", "task", "task", "seq");
    await table("team_settings", "name")
      .addColumn("name", nameType, required)
      .addColumn("value", textType, required)
      .execute();
  },
  async ({ db, flavor: { nameType, textType } }): Promise<void> => {
    const table = tableMaker(db, nameType);
    await table("team_runs", "name")
      .addColumn("name", nameType, required)
      .addColumn("number", "integer", required)
      .addColumn("data", textType, required)
      .addColumn("last_seq", "integer", required)
      .addColumn("owner", textType)
      .addColumn("owned_at", NUMBER)
      .addColumn("created_at", NUMBER, required)
      .addColumn("updated_at", NUMBER, required)
      .execute();
    await table("team_run_events", "run", "seq")
      .addColumn("run", nameType, required)
      .addColumn("seq", "integer", required)
      .addColumn("at", NUMBER, required)
      .addColumn("data", textType, required)
      .execute();
    await db.schema.alterTable("team_tasks").addColumn("holds", textType).execute();
    await fillHolds(db);
  },
];

/** Format 1 kept these fields only inside the stored bead. */
async function fillHolds(db: Kysely<TeamSchema>): Promise<void> {
  const signs = ['"defer_until":"', '"pinned":true', '"is_template":true', "any-children"];
  const rows = await db
    .selectFrom("team_task_details")
    .select(["project", "id", "source"])
    .where(({ or, eb }) => or(signs.map((sign) => eb("source", "like", `%${sign}%`))))
    .execute();
  for (const { project, id, source } of rows) {
    const holds = holdsOf(JSON.parse(source));
    const task = db.updateTable("team_tasks").where("project", "=", project).where("id", "=", id);
    if (holds) await task.set({ holds: JSON.stringify(holds) }).execute();
  }
}

export const TEAM_FORMAT: Format = { store: "team", migrations };
