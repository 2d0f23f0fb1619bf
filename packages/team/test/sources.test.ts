import { planWaves } from "@squad/team";
import { expect, test } from "vitest";
import { indexFiles } from "../src/files/file-index.ts";
import { FilePattern } from "../src/files/overlap.ts";
import { code, idsOf, lines, tempTeam } from "./temp-team.ts";

test("a short id works wherever only one task has it", async () => {
  const t = await tempTeam({ "a/tasks.md": "- [ ] T001 [P] A\n- [ ] T003 [P] B\n", "b/tasks.md": "- [ ] T001 C\n" });
  await t.applyPlan(["a", "b"]);
  await t.register("ada");
  await expect(t.tasks.show("T1")).rejects.toThrow("T1 could be a/tasks.md#T001, b/tasks.md#T001");
  await t.tasks.addDependency("b/T001", "T3");
  expect(idsOf(await t.plan(["T3"]))).toEqual([["T003"]]);
  expect((await t.tasks.claim({ id: "t3", agent: "ada" })).task.id).toBe("a/tasks.md#T003");
  expect(await t.tasks.close("T003")).toMatchObject({ status: "closed" });
  await expect(t.tasks.close("T9")).rejects.toMatchObject(code("no-such-task"));
});

test("a file that is stored as one task stays one", async () => {
  const t = await tempTeam({ "plan.md": "# Plan\n" });
  await t.applyPlan(["plan.md"]);
  for (const path of ["plan.md", "other.md"]) t.project.write(path, "# Plan\n### Task 1: A\n### Task 2: B\n");
  expect(idsOf(await t.plan(["plan.md"]))).toEqual([["plan.md"]]);
  expect(idsOf(await t.plan(["other.md"]))).toEqual([["1"], ["2"]]);
});

test("a spec that depends on a plan waits for all of its tasks", async () => {
  const t = await tempTeam({
    "s/plan.md": "### Task 1: A\n### Task 2: B\n",
    "s/next.md": "---\ndepends-on: plan\n---\n",
  });
  expect(idsOf(await t.plan(["s"]))).toEqual([["1"], ["2"], ["s/next.md"]]);
  expect((await t.plan(["s/next.md"])).blocked).toEqual(["s/next.md"]);
});

test("a task that Task Master has deferred holds back what needs it, until its status changes", async () => {
  const list = (status: string) =>
    JSON.stringify({
      tasks: [
        { id: 1, title: "A", status, dependencies: [] },
        { id: 2, title: "B", status: "pending", dependencies: [1] },
      ],
    });
  const t = await tempTeam({ "tasks.json": list("deferred") });
  expect(await t.applyPlan(["tasks.json"])).toMatchObject({
    waves: [],
    blockers: [{ onHold: "deferred" }, { waitsFor: ["tasks.json#1"] }],
  });
  t.project.write("tasks.json", list("pending"));
  expect(idsOf(await t.plan(["tasks.json"]))).toEqual([["1"], ["2"]]);
});

test("an assigned bead goes to its assignee or to nobody", async () => {
  const bead = (id: string, assignee?: string) => ({ id, title: id, assignee });
  const t = await tempTeam({
    ".beads/issues.jsonl": lines(bead("a", "bo"), bead("b", "bo"), bead("c", "cy"), bead("d")),
  });
  const plan = await t.plan(["a", "b", "c", "d"], { agents: ["ada", "bo"] });
  expect(plan.waves.map((wave) => wave.map(({ id, agent }) => `${id} ${agent}`))).toEqual([
    ["a bo", "d ada"],
    ["b bo"],
  ]);
  expect(plan.blockers).toMatchObject([{ id: "c", onHold: "assigned to cy" }]);
});

test("a plan says what holds it back most", () => {
  const tasks = (file: (n: number) => string, after: (n: number) => string[] = () => []) =>
    [0, 1, 2, 3].map((n) => ({ id: `t${n}`, title: "", files: [file(n)], dependsOn: after(n) }));
  const own = (n: number) => `f${n}.ts`;
  expect(planWaves(tasks(own)).parallelism).toMatchObject({ average: 4, limit: null });
  expect(planWaves(tasks(own), { agents: ["a", "b"] }).parallelism).toMatchObject({ widest: 2, limit: "agents" });
  expect(planWaves(tasks(() => "go.mod")).parallelism).toMatchObject({ limit: "files", file: "go.mod" });
  expect(planWaves(tasks(own, (n) => (n > 0 ? ["t0"] : []))).parallelism).toMatchObject({
    longestChain: 2,
    limit: "order",
  });
});

test("the index finds exactly the overlaps that comparing every pair does", () => {
  let seed = 3;
  const below = (limit: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const segments = [
    "src",
    "SRC",
    "a",
    "ab",
    "*",
    "**",
    "a*",
    "*b",
    "{a,src}",
    "[id]",
    "a?",
    "a.ts",
    "*.ts",
    "ab*.c",
    "*b.c",
    "ab.c",
    "{a/b,c}",
  ];
  const files = [
    ...new Set(
      Array.from({ length: 400 }, () =>
        Array.from({ length: 1 + below(4) }, () => segments[below(segments.length)]).join("/"),
      ),
    ),
  ];
  const entries = indexFiles([files]).flat();
  const patterns = files.map((file) => new FilePattern(file));
  const wrong = entries.flatMap((a, i) =>
    entries.slice(0, i).flatMap((b, j) => {
      const isListed = a.broader.includes(b) || b.broader.includes(a);
      return isListed === patterns[i]?.overlaps(patterns[j] as FilePattern) ? [] : `${a.file} ${b.file}`;
    }),
  );
  expect(wrong).toEqual([]);
});
