import { expect, test } from "vitest";
import { code, idsOf, lines, tempTeam } from "./temp-team.ts";

const edge = (on: string, type = "blocks") => ({ depends_on_id: on, type });
const bead = (id: string, more = {}, ...dependencies: object[]) => ({ id, title: id, dependencies, ...more });
const epic = { issue_type: "epic" };
const spec = (file: string, front = "") => `${front && `---\n${front}\n---\n`}# Spec\n\n## Files\n- \`${file}\`\n`;

test("an epic's members are found in all three ways, and nested epics are opened up", async () => {
  const beads = lines(
    bead("e", epic, edge("listed")),
    bead("child", {}, edge("e", "parent-child"), edge("e"), edge("gone"), edge("other", "related")),
    bead("e.1"),
    bead("listed"),
    bead("inner", epic, edge("e", "parent-child")),
    bead("inner.1", {}, edge("child")),
    bead("last", {}, edge("e", "parent-child"), edge("inner")),
    bead("e.2", { issue_type: "event" }),
    bead("e.3", { status: "tombstone" }),
    bead("e.4", { status: "closed" }),
    bead("other"),
  );
  const { plan } = await tempTeam({ ".beads/issues.jsonl": beads });
  expect(idsOf(await plan(["e"]))).toEqual([["child", "e.1", "listed"], ["inner.1"], ["last"]]);
  expect(idsOf(await plan(["e"], { all: true }))[0]).toContain("e.4");
});

test("an epic that waits for another holds its tasks until the other's work is closed", async () => {
  const t = await tempTeam();
  await t.add({ one: { type: "epic" }, two: { type: "epic", after: ["one"] }, a: { parent: "one" } });
  await t.add({ b: { parent: "two", priority: 0 } });
  await t.register("ada");
  expect(await t.plan(["two"])).toMatchObject({ waves: [], blockers: [{ id: "b", waitsFor: ["a"] }] });
  expect(idsOf(await t.plan(["two", "one"]))).toEqual([["a"], ["b"]]);
  expect(await t.next("ada")).toBe("a");
  await t.tasks.close("a");
  expect(await t.next("ada")).toBe("b");
});

test("a task's files are its own, else its text's, else its spec's", async () => {
  const t = await tempTeam({ "s.md": spec("spec.ts") });
  const description = spec("text.ts");
  await t.add({ a: { spec: "s.md", description, files: ["./own/"] }, b: { spec: "s.md", description } });
  await t.add({ c: { spec: "s.md#part" }, d: { spec: "missing.md" } });
  const plan = await t.plan(["a", "b", "c", "d"]);
  expect(plan.waves.flat().map(({ files }) => files)).toEqual([["own/"], ["text.ts"], ["spec.ts"], []]);
  expect(plan.undeclared).toEqual(["d"]);
});

test("a folder gives its specs in the order of depends-on, and a bundle its task list", async () => {
  const t = await tempTeam({
    "specs/a.md": spec("a.ts", "depends-on: [b, specs/archive/old.md]"),
    "specs/b.md": spec("b.ts"),
    "specs/c.md": spec("c.ts", "depends-on: ../notes/n.md"),
    "specs/done.md": spec("d.ts", "status: Done"),
    "specs/README.md": "# Index",
    "specs/archive/old.md": spec("o.ts"),
    "specs/001-x/spec.md": spec("x.ts"),
    "specs/001-x/tasks.md": "- [ ] T001 Do it\n",
    "notes/n.md": "# Not done",
  });
  const plan = await t.plan(["specs/"]);
  expect(idsOf(plan)).toEqual([["specs/b.md", "T001"], ["specs/a.md"]]);
  expect(plan.blockers).toMatchObject([{ id: "specs/c.md", waitsFor: ["notes/n.md"] }]);
  expect(await t.tasks.list()).toEqual([]);
  await expect(t.plan(["nowhere"])).rejects.toMatchObject(code("no-such-target"));
  await expect(t.plan(["../x"])).rejects.toMatchObject(code("bad-input"));
});

test("a route picks the agent", async () => {
  const t = await tempTeam({}, { router: async () => (text) => (/docs/.test(text) ? "writer" : null) });
  await t.add({ a: { title: "Write the docs" }, b: {} });
  const { waves } = await t.plan(["a", "b"], { agents: ["coder", "writer"] });
  expect(waves.flat().map(({ agent }) => agent)).toEqual(["writer", "coder"]);
  expect(await t.agents.list()).toEqual([]);
});

test("an applied plan assigns its first wave, hands out the rest by claims and ends with its last task", async () => {
  const t = await tempTeam({ "a.md": spec("a.ts"), "b.md": spec("b.ts"), "c.md": spec("c.ts", "depends-on: a.md") });
  await t.add({ outside: { priority: 0 } });
  const { assigned } = await t.applyPlan(["."], { agents: ["ada", "bo"] });
  expect(assigned).toEqual([
    { task: "a.md", agent: "ada" },
    { task: "b.md", agent: "bo" },
  ]);
  expect([await t.next("ada"), await t.next("bo")]).toEqual(["a.md", "b.md"]);
  await t.tasks.close("b.md");
  await expect(t.next("bo")).rejects.toMatchObject(code("nothing-ready"));
  await t.tasks.close("a.md");
  expect(idsOf(await t.plan(["."]))).toEqual([["c.md"]]);
  expect((await t.watch()).progress).toEqual({ waves: 2, wavesDone: 1, tasks: 3, tasksDone: 2, blockers: 0 });
  await t.tasks.close(await t.next("bo"));
  expect((await t.watch()).session?.endedAt).toEqual(expect.any(String));
  expect(await t.next("bo")).toBe("outside");
});

test("applying again keeps claims, takes edits to the files, and assigns nothing that claimed work holds", async () => {
  const t = await tempTeam({ "s/a.md": spec("a.ts"), "s/b.md": spec("b.ts", "depends-on: a.md") });
  await t.applyPlan(["s"], { agents: ["ada"] });
  await t.add({ hold: { files: ["b.ts"] } });
  await t.register("cy");
  await t.tasks.claim({ id: "hold", agent: "cy" });
  t.project.write("s/b.md", spec("b.ts"));
  const again = await t.applyPlan(["s"], { agents: ["bo", "ada"] });
  expect(again).toMatchObject({ waves: [[{ agent: "ada" }, { agent: "bo" }]], assigned: [], session: { id: 2 } });
  await t.tasks.close("hold");
  expect(await t.next("bo")).toBe("s/b.md");
});

test("two large parallel phases are stored with one edge a task, and keep their order when planned again", async () => {
  const phase = (from: number, box = " ") =>
    `## Phase ${from}\n${Array.from({ length: 60 }, (_, at) => `- [${box}] T${from + at} [P] Write \`${from + at}.js\`\n`).join("")}`;
  const t = await tempTeam({ "f/tasks.md": phase(100) + phase(200), "g/tasks.md": phase(100, "x") + phase(200) });
  const ready = async () => (await t.tasks.list({ ready: true })).map(({ id }) => id.slice(-4, -2));
  for (const _ of [1, 2]) {
    await t.applyPlan(["f"]);
    expect(await ready()).toEqual(Array(60).fill("T1"));
    expect(await t.store.read((reader) => reader.dependencies())).toHaveLength(120);
  }
  expect((await t.plan(["f"])).waves[1]?.[0]?.dependsOn).toHaveLength(60);
  for (let number = 100; number < 159; number++) await t.tasks.close(`f/tasks.md#T${number}`);
  expect(await ready()).toEqual(["T1"]);
  await t.tasks.close("f/tasks.md#T159");
  await t.applyPlan(["g"]);
  expect(await ready()).toEqual(Array(120).fill("T2"));
});
