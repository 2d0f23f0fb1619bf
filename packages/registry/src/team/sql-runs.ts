import { RegistryError } from "../registry-error.ts";
import type { StoredRun, StoredRunCondition, StoredRunEvent, StoredRunReader, StoredRunWriter } from "../run-store.ts";
import { insertAll } from "../sql/batches.ts";
import type { ProjectTables } from "./sql-team-reader.ts";
import { runOf, runRow } from "./team-rows.ts";

const MAX_NAME_BYTES = 128;

export function createSqlRunReader({ db, project }: ProjectTables): StoredRunReader {
  const runs = db.selectFrom("team_runs").selectAll().where("project", "=", project);
  return {
    list: async () => (await runs.orderBy("number", "desc").execute()).map(runOf),
    async get(name): Promise<StoredRun | null> {
      const row = await runs.where("name", "=", name).executeTakeFirst();
      return row ? runOf(row) : null;
    },
    async events(name, after = 0, limit?): Promise<StoredRunEvent[]> {
      const query = db
        .selectFrom("team_run_events")
        .select(["seq", "at", "data"])
        .where("project", "=", project)
        .where("run", "=", name)
        .where("seq", ">", after)
        .orderBy("seq");
      const rows = await (limit === undefined ? query : query.limit(limit)).execute();
      return rows.map(({ seq, at, data }) => ({ seq, at, data: JSON.parse(data) }));
    },
  };
}

/** A project's writers take turns, so nothing comes between a check and its change. */
export function createSqlRunWriter(tables: ProjectTables): StoredRunWriter {
  const { db, project, now } = tables;
  const reader = createSqlRunReader(tables);
  const rowOf = db.updateTable("team_runs").where("project", "=", project);

  async function matching(name: string, { cursor, owner }: StoredRunCondition = {}): Promise<StoredRun | null> {
    const run = await reader.get(name);
    const holds = (cursor === undefined || cursor === run?.cursor) && (owner === undefined || owner === run?.owner);
    return holds ? run : null;
  }

  return {
    ...reader,
    async create(name, data, owner = null): Promise<StoredRun | null> {
      if (Buffer.byteLength(name) > MAX_NAME_BYTES) {
        throw new RegistryError("store-limit", `A run's name may have ${MAX_NAME_BYTES} bytes. Give a shorter one.`);
      }
      if (await reader.get(name)) return null;
      const numbers = db.selectFrom("team_runs").select("number").where("project", "=", project);
      const number = ((await numbers.orderBy("number", "desc").limit(1).executeTakeFirst())?.number ?? 0) + 1;
      const times = { ownedAt: owner === null ? null : now, createdAt: now, updatedAt: now };
      const run = { name, number, data, cursor: 0, owner, ...times };
      await insertAll(tables, "team_runs", [{ project, ...runRow(run) }]);
      return run;
    },
    async update(name, { data, owner }, condition): Promise<StoredRun | null> {
      const run = await matching(name, condition);
      if (!run) return null;
      if (data !== undefined) run.data = data;
      if (owner !== undefined) Object.assign(run, { owner, ownedAt: owner === null ? null : now });
      await rowOf.where("name", "=", name).set(runRow(run)).execute();
      return run;
    },
    async append(name, events, condition): Promise<StoredRunEvent[] | null> {
      const run = await matching(name, condition);
      if (!run) return null;
      if (events.length === 0) return [];
      const stored = events.map((data, index) => ({ seq: run.cursor + index + 1, at: now, data }));
      const rows = stored.map(({ seq, at, data }) => ({ project, run: name, seq, at, data: JSON.stringify(data) }));
      await insertAll(tables, "team_run_events", rows);
      const moved = { last_seq: run.cursor + events.length, updated_at: now };
      await rowOf.where("name", "=", name).set(moved).execute();
      return stored;
    },
  };
}
