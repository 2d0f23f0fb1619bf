import { describe, expect, test } from "vitest";
import { needs } from "../../../test/support/databases.ts";
import { openServer } from "../src/server/open-server.ts";
import { openSqlite } from "../src/sql/sqlite.ts";
import { taskRow } from "../src/team/team-rows.ts";
import { TEAM_FORMAT } from "../src/team/team-schema.ts";
import { KINDS, open, task, tempPlace } from "./team-fixtures.ts";

describe.each(KINDS)("a %s store in format 1", (kind) => {
  needs(kind);

  test("keeps its tasks, learns what holds its beads back, and takes runs", async () => {
    const place = await tempPlace(kind);
    const first = { ...TEAM_FORMAT, migrations: TEAM_FORMAT.migrations.slice(0, 1) };
    const { db } = await (place.url ? openServer(place.url, first) : openSqlite(place.file, first));
    const beads = { a: { defer_until: "2030-01-01T00:00:00Z", pinned: true }, b: { notes: "any-children" }, c: null };
    for (const [position, [id, bead]] of Object.entries(beads).entries()) {
      const { holds: _, ...row } = taskRow(task(id, position));
      await db
        .insertInto("team_tasks")
        .values({ project: "default", ...row })
        .execute();
      const details = { project: "default", id, description: "", source: JSON.stringify(bead), tracked: "null" };
      await db.insertInto("team_task_details").values(details).execute();
    }
    await db.destroy();

    const store = await open(place);
    expect(await store.read((reader) => reader.tasks())).toEqual([
      task("a", 0, { holds: { until: Date.UTC(2030, 0), pinned: true } }),
      task("b", 1),
      task("c", 2),
    ]);
    expect(await store.write(({ runs }) => runs.create("pay", {}))).toMatchObject({ number: 1 });
  });
});
