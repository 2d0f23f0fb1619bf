import { type Insertable, sql } from "kysely";
import { insertAll } from "../sql/batches.ts";
import type { TeamWriter } from "../team-store.ts";
import { createSqlRunWriter } from "./sql-runs.ts";
import { createSqlTeamReader, type ProjectTables } from "./sql-team-reader.ts";
import { agentRow, detailsRow, sessionRow, taskRow } from "./team-rows.ts";
import type { TeamSchema } from "./team-schema.ts";

export function createSqlTeamWriter(tables: ProjectTables): TeamWriter {
  const { db, project, now } = tables;

  function put<Table extends keyof TeamSchema>(
    table: Table,
    key: (keyof Omit<TeamSchema[Table], "project"> & string)[],
    rows: Omit<TeamSchema[Table], "project">[],
  ): Promise<void> {
    const latest = new Map(rows.map((row) => [JSON.stringify(key.map((column) => row[column])), { project, ...row }]));
    const values = [...latest.values()] as unknown as Insertable<TeamSchema[Table]>[];
    return insertAll(tables, table, values, { key: ["project", ...key] });
  }

  return {
    ...createSqlTeamReader(tables),
    runs: createSqlRunWriter(tables),
    putTasks: (tasks) => put("team_tasks", ["id"], tasks.map(taskRow)),
    putDetails: (details) => put("team_task_details", ["id"], details.map(detailsRow)),
    addDependencies(dependencies): Promise<void> {
      const rows = dependencies.map(({ task, on, type }) => ({ task, type, depends_on: on }));
      return put("team_dependencies", ["task", "type", "depends_on"], rows);
    },
    async removeDependencies(dependencies): Promise<void> {
      for (const { task, on, type } of dependencies) {
        await db
          .deleteFrom("team_dependencies")
          .where((where) => where.and({ project, task, type, depends_on: on }))
          .execute();
      }
    },
    putAgents: (agents) => put("team_agents", ["name"], agents.map(agentRow)),
    async removeAgent(name): Promise<void> {
      await db.deleteFrom("team_agents").where("project", "=", project).where("name", "=", name).execute();
    },
    putSession: (session) => put("team_sessions", ["id"], [sessionRow(session)]),
    async putPlan(session, plan): Promise<void> {
      await db.deleteFrom("team_plans").where("project", "=", project).where("session", "=", session).execute();
      const rows = plan.map(({ task, wave, agent }, position) => ({ session, task, position, wave, agent }));
      await put("team_plans", ["session", "task"], rows);
      const tasks = db.updateTable("team_tasks").where("project", "=", project);
      await tasks.set({ session: null }).where("session", "=", session).execute();
      const entries = db
        .selectFrom("team_plans as p")
        .where("p.project", "=", project)
        .where("p.session", "=", session);
      const place = entries.select("p.position").where("p.task", "=", sql.ref<string>("team_tasks.id"));
      await tasks.set({ session, plan_position: place }).where("id", "in", entries.select("p.task")).execute();
    },
    async append(events): Promise<void> {
      if (events.length === 0) return;
      const query = db.selectFrom("team_events").select("seq").where("project", "=", project);
      const last = (await query.orderBy("seq", "desc").limit(1).executeTakeFirst())?.seq ?? 0;
      const rows = events.map(({ type, session, agent, task, data }, index) => {
        return { project, seq: last + index + 1, at: now, session, type, agent, task, data: JSON.stringify(data) };
      });
      await insertAll(tables, "team_events", rows);
    },
    putSetting: (name, value) => put("team_settings", ["name"], [{ name, value }]),
  };
}
