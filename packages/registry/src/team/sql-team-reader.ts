import { type Expression, sql } from "kysely";
import { inBatches } from "../sql/batches.ts";
import type { Database } from "../sql/database.ts";
import type { AgentRecord, Dependency, SessionRecord, TaskDetails, TaskRecord, TeamEvent } from "../team-records.ts";
import type { CandidateFilter, Moved, TeamReader } from "../team-store.ts";
import { createSqlRunReader } from "./sql-runs.ts";
import { agentOf, detailsOf, eventOf, sessionOf, taskOf } from "./team-rows.ts";
import type { TeamSchema } from "./team-schema.ts";

/** One project's part of a database, inside a transaction. */
export interface ProjectTables extends Database<TeamSchema> {
  project: string;
  now: number;
  moved: Moved | null;
}

interface Query<Row> {
  execute(): Promise<Row[]>;
}

export function createSqlTeamReader(tables: ProjectTables): TeamReader {
  const { db, flavor, project, now, moved } = tables;
  const someOrAll = <Row>(
    keys: readonly string[] | undefined,
    all: Query<Row>,
    some: (batch: string[]) => Query<Row>,
  ): Promise<Row[]> => (keys ? inBatches(flavor, [...new Set(keys)], (batch) => some(batch).execute()) : all.execute());
  const sessions = db.selectFrom("team_sessions").selectAll().where("project", "=", project);

  return {
    now,
    moved,
    runs: createSqlRunReader(tables),
    async tasks({ ids, statuses } = {}): Promise<TaskRecord[]> {
      let query = db.selectFrom("team_tasks").selectAll().where("project", "=", project);
      if (statuses) query = query.where("status", "in", statuses);
      const rows = await someOrAll(ids, query, (batch) => query.where("id", "in", batch));
      return rows.map(taskOf).sort((a, b) => a.position - b.position);
    },
    candidates: (filter) => selectCandidates(tables, filter),
    async lastPosition(): Promise<number> {
      const query = db.selectFrom("team_tasks").select("position").where("project", "=", project);
      return (await query.orderBy("position", "desc").limit(1).executeTakeFirst())?.position ?? 0;
    },
    async details(ids): Promise<TaskDetails[]> {
      const query = db.selectFrom("team_task_details").selectAll().where("project", "=", project);
      return (await someOrAll(ids, query, (batch) => query.where("id", "in", batch))).map(detailsOf);
    },
    dependencies({ of, on, type, ofType, blockedByType } = {}): Promise<Dependency[]> {
      const typeAt = (end: "task" | "depends_on"): Expression<{ type: string }> =>
        db
          .selectFrom("team_tasks as t")
          .select("t.type")
          .where("t.project", "=", project)
          .where("t.id", "=", sql.ref<string>(`team_dependencies.${end}`));
      let query = db
        .selectFrom("team_dependencies")
        .select(["task", "depends_on as on", "type"])
        .where("project", "=", project);
      if (type) query = query.where("type", "=", type);
      if (ofType) query = query.where(sql<boolean>`${typeAt("task")} = ${ofType}`);
      if (blockedByType)
        query = query.where(sql<boolean>`(type <> 'blocks' or ${typeAt("depends_on")} = ${blockedByType})`);
      return someOrAll(of ?? on, query, (batch) => query.where(of ? "task" : "depends_on", "in", batch));
    },
    children: (parents, enough) => inBatches(flavor, parents, (batch) => selectChildren(tables, batch, enough)),
    async agents(names): Promise<AgentRecord[]> {
      const query = db.selectFrom("team_agents").selectAll().where("project", "=", project);
      const rows = await someOrAll(names, query, (batch) => query.where("name", "in", batch));
      return rows.map(agentOf).sort((a, b) => (a.name < b.name ? -1 : 1));
    },
    sessions: async () => (await sessions.orderBy("id").execute()).map(sessionOf),
    async latestSession(): Promise<SessionRecord | null> {
      const row = await sessions.orderBy("id", "desc").limit(1).executeTakeFirst();
      return row ? sessionOf(row) : null;
    },
    plan: (session) =>
      db
        .selectFrom("team_plans")
        .select(["task", "wave", "agent"])
        .where("project", "=", project)
        .where("session", "=", session)
        .orderBy("position")
        .execute(),
    async planHasTasksBesides(session, statuses): Promise<boolean> {
      const planned = db.selectFrom("team_tasks").select("status").where("project", "=", project);
      const query = planned.where("session", "=", session).where("status", "not in", statuses);
      // Backwards, the index reaches `open` and `in_progress` before the many that are `closed`.
      return (await query.orderBy("status", "desc").limit(1).execute()).length > 0;
    },
    async events({ session, since, afterSeq, task, agent, types } = {}): Promise<TeamEvent[]> {
      let query = db.selectFrom("team_events").selectAll().where("project", "=", project);
      if (session !== undefined) query = query.where("session", "=", session);
      if (since !== undefined) query = query.where("at", ">=", since);
      if (afterSeq !== undefined) query = query.where("seq", ">", afterSeq);
      if (task !== undefined) query = query.where("task", "=", task);
      if (agent !== undefined) query = query.where("agent", "=", agent);
      if (types) query = query.where("type", "in", types);
      return (await query.orderBy("seq").execute()).map(eventOf);
    },
    async setting(name): Promise<string | null> {
      const query = db.selectFrom("team_settings").select("value").where("project", "=", project);
      return (await query.where("name", "=", name).executeTakeFirst())?.value ?? null;
    },
  };
}

async function selectChildren({ db, project }: ProjectTables, parents: string[], limit: number): Promise<string[]> {
  const joined = await db
    .selectFrom("team_dependencies")
    .select("task as id")
    .where("project", "=", project)
    .where("depends_on", "in", parents)
    .where("type", "=", "parent-child")
    .limit(limit)
    .execute();
  if (joined.length === limit) return joined.map(({ id }) => id);
  // Ids compare byte for byte, and "/" comes right after ".". One range for each, so that every database uses its index.
  const ranges = parents.map((parent) =>
    db
      .selectFrom("team_tasks")
      .select("id")
      .where("project", "=", project)
      .where("id", ">", `${parent}.`)
      .where("id", "<", `${parent}/`),
  );
  const dotted = await ranges
    .reduce((all, range) => all.unionAll(range))
    .limit(limit)
    .execute();
  return [...joined, ...dotted].map(({ id }) => id);
}

async function selectCandidates({ db, project }: ProjectTables, filter: CandidateFilter): Promise<TaskRecord[]> {
  const { session, notTypes, finishedStatuses, offset, limit } = filter;
  const query = db
    .selectFrom("team_tasks as t")
    .selectAll("t")
    .where("t.project", "=", project)
    .where("t.status", "=", "open")
    .where("t.type", "not in", notTypes)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("team_dependencies as d")
            .innerJoin("team_tasks as b", (join) =>
              join.onRef("b.project", "=", "d.project").onRef("b.id", "=", "d.depends_on"),
            )
            .select("d.task")
            .whereRef("d.project", "=", "t.project")
            .whereRef("d.task", "=", "t.id")
            .where("d.type", "=", "blocks")
            .where("b.status", "not in", finishedStatuses)
            .where("b.type", "not in", notTypes),
        ),
      ),
    )
    .orderBy("t.priority")
    .limit(limit)
    .offset(offset);
  const ordered =
    session === undefined
      ? query.orderBy("t.position")
      : query.where("t.session", "=", session).orderBy("t.plan_position");
  return (await ordered.execute()).map(taskOf);
}
