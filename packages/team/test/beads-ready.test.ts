import { expect, test } from "vitest";
import { fullTextOf } from "../src/tasks/task.ts";
import { code, lines, tempTeam } from "./temp-team.ts";

const FILE = ".beads/issues.jsonl";
const bead = (id: string, more = {}) => ({ id, title: id, status: "open", issue_type: "task", priority: 2, ...more });
const edge = (type: string, on: string, more = {}) => ({ dependencies: [{ depends_on_id: on, type, ...more }] });

async function teamOf(...beads: object[]) {
  const t = await tempTeam({ [FILE]: lines(...beads) });
  await t.register("ada", "alice");
  return { ...t, ready: async () => (await t.tasks.list({ ready: true })).map(({ id }) => id) };
}

test("what is deferred until a time waits for it, with all that is in it", async () => {
  const defer_until = new Date(Date.now() + 3_600_000).toISOString();
  const t = await teamOf(
    bead("later", { defer_until }),
    bead("e", { issue_type: "epic", defer_until }),
    bead("child", edge("parent-child", "e")),
    bead("child.1"),
  );
  expect(await t.ready()).toEqual([]);
  await expect(t.next("ada")).rejects.toMatchObject(code("nothing-ready"));
  await expect(t.tasks.claim({ agent: "ada", id: "child.1" })).rejects.toThrow(
    `is in e, which is deferred until ${defer_until.slice(0, 19)}`,
  );
  t.wait(61);
  expect(await t.ready()).toEqual(["later", "child", "child.1"]);
});

test("an epic that Squad defers holds its tasks back until it is open again", async () => {
  const t = await teamOf();
  await t.add({ e: { type: "epic" }, a: { parent: "e" } });
  await t.tasks.update("e", { status: "deferred" });
  expect(await t.tasks.show("a")).toMatchObject({ deferredBy: "e", deferredUntil: null });
  await expect(t.next("ada")).rejects.toMatchObject(code("nothing-ready"));
  await t.tasks.update("e", { status: "open" });
  expect(await t.next("ada")).toBe("a");
});

test("pinned beads and templates are no work, and a pinned one still blocks", async () => {
  const t = await teamOf(bead("p", { pinned: true }), bead("t", { is_template: true }), bead("b", edge("blocks", "p")));
  expect(await t.ready()).toEqual([]);
  await expect(t.next("ada")).rejects.toMatchObject(code("nothing-ready"));
  await expect(t.tasks.claim({ agent: "ada", id: "t" })).rejects.toThrow("it is a template");
});

test("an open bead with an assignee is that one's alone", async () => {
  const t = await teamOf(bead("a", { assignee: "alice" }));
  await expect(t.next("ada")).rejects.toMatchObject(code("nothing-ready"));
  await expect(t.tasks.claim({ agent: "ada", id: "a" })).rejects.toMatchObject(code("task-taken"));
  expect(await t.next("alice")).toBe("a");
});

test("waits-for waits for the children alone: all of them, or any one", async () => {
  const any = { metadata: '{"gate":"any-children"}' };
  const t = await teamOf(
    ...[bead("none"), bead("some"), bead("some.1", { status: "closed" }), bead("some.2"), bead("new"), bead("new.1")],
    bead("w-none", edge("waits-for", "none")),
    bead("w-all", edge("waits-for", "some", { metadata: "not JSON" })),
    bead("w-any", edge("waits-for", "some", any)),
    bead("w-any-new", edge("waits-for", "new", any)),
  );
  expect((await t.ready()).filter((id) => id.startsWith("w-"))).toEqual(["w-none", "w-any"]);
  expect((await t.tasks.claim({ agent: "ada", id: "w-any" })).task.assignee).toBe("ada");
});

test("a bead whose line is gone is hidden, and is as it was if the line returns", async () => {
  const beads = [
    bead("held"),
    bead("gone"),
    bead("stays", edge("blocks", "gone")),
    bead("theirs", { status: "hooked" }),
  ];
  const t = await teamOf(...beads);
  await t.next("ada");
  await t.add({ own: {} });
  await t.tasks.update("gone", { title: "Edited in Squad" });
  t.project.write(FILE, lines(beads[2]));
  expect(await t.ready()).toEqual(["stays", "own"]);
  expect((await t.tasks.export()).map(({ id }) => id)).toEqual(["held", "stays", "own"]);
  expect(await t.tasks.show("held")).toMatchObject({ status: "in_progress" });
  await t.tasks.reopen("held");
  expect(await t.ready()).toEqual(["stays", "own"]);

  t.project.write(FILE, lines(...beads));
  expect(await t.ready()).toEqual(["held", "gone", "own"]);
  expect((await t.tasks.show("gone")).title).toBe("Edited in Squad");
});

test("a clone with an older file deletes none of another clone's beads", async () => {
  const t = await teamOf(bead("old"), bead("new"));
  await t.ready();
  const other = await tempTeam({ [FILE]: lines(bead("old")) }, { store: t.store });
  expect(await other.tasks.list()).toHaveLength(2);
});

test("a bead's whole text has its design, criteria and notes", () => {
  const source = bead("a", { design: "Stream.", acceptance_criteria: "In cents.", notes: "" });
  expect(fullTextOf({ id: "a", description: "Export.", source, tracked: null })).toBe(
    "Export.\n\n### Design\n\nStream.\n\n### Acceptance criteria\n\nIn cents.",
  );
});
