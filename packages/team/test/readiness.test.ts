import { expect, test } from "vitest";
import { graphsIn, graphUpstream, graphWithMembers } from "../src/tasks/readiness.ts";
import { TaskGraph } from "../src/tasks/task-graph.ts";
import { lines, tempTeam } from "./temp-team.ts";

const edge = (on: string, type = "blocks") => ({ depends_on_id: on, type });
const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));

async function teamOf(records: object[]) {
  const t = await tempTeam({ "all.jsonl": lines(...records) });
  await t.tasks.import(t.project.path("all.jsonl"));
  return t;
}

test("the part of a graph around a task holds it up exactly as the whole does", async () => {
  let seed = 7;
  const pick = <T>(choices: T[]) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return choices[seed % choices.length] as T;
  };
  const records = times(200, (family) => {
    const ids = ["a", "a.1", "a.1.1", "a.2", "b", "b.1", "c", "d", "e", "f"].map((id) => `${family}${id}`);
    const types = ["blocks", "blocks", "blocks", "parent-child", "parent-child", "waits-for", "conditional-blocks"];
    return ids.map((id) => ({
      id,
      title: id,
      issue_type: pick(["task", "task", "task", "epic", "epic", "gate"]),
      status: pick(["open", "open", "open", "open", "closed", "closed", "tombstone"]),
      defer_until: pick([null, null, null, null, "2999-01-01T00:00:00Z"]),
      dependencies: times(pick([0, 0, 1, 1, 2]), () => edge(pick([...ids, "unknown"]), pick(types))),
    }));
  });
  const { store } = await teamOf(records.flat());
  await store.read(async (reader) => {
    const whole = await TaskGraph.load(reader);
    for (const task of whole.tasks.values()) {
      const part = await graphsIn(reader)([task]);
      expect(part.tasks.size).toBeLessThanOrEqual(10);
      expect(part.prerequisitesOf(task.id), task.id).toEqual(whole.prerequisitesOf(task.id));
      expect(part.holdOn(task), task.id).toBe(whole.holdOn(task));
      if (task.position > 600) continue;
      const family = (graph: TaskGraph) => [graph.parentsOf(task.id).sort(), graph.membersOf(task.id).sort()];
      expect(family(await graphWithMembers(reader, task)), task.id).toEqual(family(whole));
      const upstream = await graphUpstream(reader, task);
      const reached = new Set([task, ...whole.workIn(task.id)]);
      for (const { id } of reached) {
        expect(upstream.prerequisitesOf(id), task.id).toEqual(whole.prerequisitesOf(id));
        for (const other of whole.prerequisitesOf(id)) reached.add(other);
      }
    }
  });
});

test("neither an epic's other members nor other epics are read, until it waits for a very large one", async () => {
  const epic = (id: string, dependencies: object[]) => ({ id, title: id, issue_type: "epic", dependencies });
  const task = (id: string, parent?: string) => ({
    id,
    title: id,
    dependencies: parent ? [edge(parent, "parent-child")] : [],
  });
  const listed = times(6000, (i) => `t${i}`);
  const { store } = await teamOf([
    epic(
      "large",
      listed.map((id) => edge(id)),
    ),
    ...listed.map((id) => task(id)),
    ...[epic("first", []), task("first.1"), epic("second", [edge("first")]), task("x", "second")],
    ...[epic("last", [edge("large")]), task("y", "last")],
  ]);
  const around = (id: string) =>
    store.read(async (reader) => {
      const graph = await graphsIn(reader)(await reader.tasks({ ids: [id] }));
      return { read: graph.tasks.size, waits: graph.prerequisitesOf(id).length };
    });
  expect(await around("t5")).toEqual({ read: 2, waits: 0 });
  expect(await around("x")).toEqual({ read: 4, waits: 1 });
  expect(await around("y")).toEqual({ read: 6007, waits: 6000 });
});
