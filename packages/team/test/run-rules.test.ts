import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { nameRun } from "../src/run/run-record.ts";
import { byUrgency, nextStarts } from "../src/run/schedule.ts";
import { checkScope } from "../src/run/scope.ts";

const task = (id: string, files: string[] = [], dependsOn: string[] = [], agent: string | null = null) => ({
  id,
  files,
  dependsOn,
  agent,
});

describe("the schedule", () => {
  const idle = { running: new Map(), ended: new Map() };

  test("starts the longest chain first, and gives a task its own agent if that is free", () => {
    const tasks = byUrgency([task("lone"), task("routed", [], [], "x"), task("head"), task("tail", [], ["head"])]);
    const starts = nextStarts({ ...idle, tasks, agents: ["x", "y", "z"] });
    expect(starts.map(({ task, agent }) => `${task.id} ${agent}`)).toEqual(["head y", "lone z", "routed x"]);
  });

  test("never starts a task early or beside one on its files, and never leaves a ready one waiting", () => {
    const drafts = fc.array(
      fc.record({
        files: fc.subarray(["a", "b", "c", "d"], { maxLength: 2 }),
        after: fc.array(fc.nat(), { maxLength: 2 }),
        fails: fc.nat(5),
        pick: fc.nat(),
      }),
      { maxLength: 14 },
    );
    const property = fc.property(drafts, fc.subarray(["x", "y", "z"], { minLength: 1 }), (drawn, agents) => {
      const tasks = byUrgency(
        drawn.map(({ files, after }, n) => task(`${n}`, files, n ? after.map((any) => `${any % n}`) : [])),
      );
      const [running, ended] = [new Map<string, string>(), new Map<string, { status: string }>()];
      const held = () => tasks.filter(({ id }) => running.has(id)).flatMap(({ files }) => files);
      const mayStart = ({ id, files, dependsOn }: (typeof tasks)[0]) =>
        !running.has(id) &&
        !ended.has(id) &&
        dependsOn.every((other) => ended.get(other)?.status === "merged") &&
        !files.some((file) => held().includes(file));
      for (const { pick, fails } of drawn) {
        for (const start of nextStarts({ tasks, agents, running, ended })) {
          expect(mayStart(start.task)).toBe(true);
          expect(agents.filter((agent) => ![...running.values()].includes(agent))).toContain(start.agent);
          running.set(start.task.id, start.agent);
        }
        if (running.size < agents.length) expect(tasks.filter(mayStart)).toEqual([]);
        const next = [...running.keys()][pick % running.size];
        if (next !== undefined && running.delete(next)) ended.set(next, { status: fails ? "merged" : "failed" });
      }
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

test("scope: only an unmerged task that does not wait for this one keeps its files", () => {
  const mine = task("mine", ["src/a/", "shared"]);
  const unmerged = [
    mine,
    task("rival", ["src/b/*.ts", "shared"]),
    task("next", ["n"], ["mine"]),
    task("last", ["l"], ["next"]),
  ];
  const changed = ["src/a/x.ts", "shared", "src/b/x.ts", "n", "l", "free", "../src/a/x.ts"];
  expect(checkScope(mine, changed, unmerged, false)).toEqual({
    refused: [{ file: "src/b/x.ts", owner: "rival" }],
    drift: ["n", "l", "free", "../src/a/x.ts"],
  });
  expect(checkScope(mine, changed, unmerged, true).refused).toHaveLength(5);
});

test("a run's name is safe, and clashes with no branch", () => {
  expect(nameRun("specs/001-Café Login/tasks.md", [])).toBe("001-cafe-login");
  expect(["--force", "../..", "日本", "a..b.lock"].map((target) => nameRun(target, []))).toEqual([
    "force",
    "run",
    "run",
    "a-b-lock",
  ]);
  expect(nameRun("epic", ["Epic", "epic-2--1-a", "epic-3/mine"])).toBe("epic-4");
});
