import { describe, expect, test } from "vitest";
import { setbacks } from "../src/loop/setbacks.ts";
import { whyUnmerged } from "../src/state/views.ts";
import { Simulation, type World } from "./simulation.ts";

const parallel = (count: number, more = {}) =>
  Array.from({ length: count }, (_, at) => ({ id: `t${at + 1}`, ...more }));
const chain = (count: number, more = {}) =>
  parallel(count, more).map((task, at) => ({ ...task, dependsOn: at ? [`t${at}`] : [] }));
const ended = (world: World) => new Simulation(world).until();
const unmerged = ({ run }: Simulation) =>
  Object.fromEntries(
    run.tasks.flatMap((task) => (task.state === "merged" ? [] : [[task.id, whyUnmerged(run, task)?.cause]])),
  );
const eventsOf = ({ log }: Simulation, type: string) => log.filter((event) => event.type === type);
const FOUR = ["a", "b", "c", "d"];

describe("the schedule", () => {
  test("starts the longest chain first, and gives a task its own agent if that is free", () => {
    const tasks = [
      { id: "lone" },
      { id: "routed", preferredAgent: "x" },
      { id: "head" },
      { id: "tail", dependsOn: ["head"] },
    ];
    const starts = eventsOf(ended({ tasks, agents: ["x", "y", "z"] }), "attempt-started").slice(0, 3);
    expect(starts.map(({ task, agent }) => `${task} ${agent}`)).toEqual(["head y", "lone z", "routed x"]);
  });

  test("makes a routed task wait for its agent, unless that one is not in the run", () => {
    const tasks = [
      ...parallel(2, { preferredAgent: "a", routed: true }),
      { id: "t3", preferredAgent: "lead", routed: true },
    ];
    expect(ended({ tasks }).run.tasks.map(({ agent }) => agent)).toEqual(["a", "a", "b"]);
  });

  test("frees an agent at delivery, while the task keeps its files until it merges", () => {
    const tasks = [{ id: "t1", files: ["f"] }, { id: "t2", files: ["f"] }, { id: "t3" }];
    const starts = eventsOf(ended({ tasks, agents: ["a"], verifySeconds: 10 }), "attempt-started");
    expect(starts.map(({ task, at }) => `${task} ${at / 1000}`)).toEqual(["t1 0", "t3 3", "t2 13"]);
  });

  test("keeps a session for a task that is sent back, and for the next of its group", () => {
    const tasks = [...chain(2, { group: "g" }), { id: "t3", dependsOn: ["t2"], group: "h" }];
    const simulation = new Simulation({
      tasks,
      work: ({ id, attempt }) => ({ isBroken: id === "t1" && attempt === 1 }),
    });
    simulation.append([{ type: "attempt-started", task: "t1", agent: "b", builtOn: [], session: null }]);
    simulation.append([{ type: "session", task: "t1", session: "S" }]);
    const starts = eventsOf(simulation.until(), "attempt-started").slice(1);
    expect(starts.map(({ task, agent, session }) => `${task} ${agent} ${session}`)).toEqual([
      "t1 b S",
      "t2 b S",
      "t3 a null",
    ]);
  });

  test("works ahead of verify, as far as it may", () => {
    const secondsWith = (ahead: number) => ended({ tasks: chain(12), rules: { ahead } }).now / 1000;
    expect([secondsWith(0), secondsWith(3)]).toEqual([12 * 7, 43]);
  });

  test("merges a mend under the work that was done ahead, and blocks that work if there is none", () => {
    const world = (retries: number): World => ({
      tasks: chain(2),
      rules: { ahead: 3, retries },
      work: ({ id, attempt }) => ({ isBroken: id === "t1" && attempt === 1 }),
    });
    expect([ended(world(1)).starts(), unmerged(ended(world(1)))]).toEqual([["t1", "t2", "t1"], {}]);
    const failed = ended(world(0));
    expect([unmerged(failed), failed.task("t2").holdsWork, failed.tip]).toEqual([
      { t1: "verify", t2: "waiting" },
      true,
      "base",
    ]);
  });

  test("does not blame a task for an install that fails on the unverified work under it", () => {
    const outcome = { kind: "unprepared", setback: setbacks.preparation("install", "failed.", "") };
    const work = ({ id }) => (id === "t1" ? { isBroken: true } : { seconds: 1, outcome });
    expect(unmerged(ended({ tasks: chain(2), rules: { ahead: 3, retries: 0 }, work }))).toEqual({
      t1: "verify",
      t2: "waiting",
    });
  });

  test("starts no more after three tasks in a row fail with nothing written", () => {
    const outcome = { kind: "setback", setback: setbacks.worker("failed.", ""), idle: true };
    const simulation = ended({ tasks: parallel(9), agents: ["a"], work: () => ({ outcome }) });
    expect(new Set(simulation.starts()).size).toBe(3);
    expect(whyUnmerged(simulation.run, simulation.task("t9"))?.reason).toContain("Three tasks in a row");
  });

  test("starts no attempt past the budget", () => {
    const usage = { inputTokens: 60, outputTokens: 40, costUsd: 0.4 };
    for (const budget of [{ usd: 0.8 }, { tokens: 150 }]) {
      const simulation = ended({ tasks: parallel(3), agents: ["a"], rules: { budget }, work: () => ({ usage }) });
      expect([unmerged(simulation), simulation.run.usage?.inputTokens]).toEqual([{ t3: "budget" }, 120]);
    }
  });
});

describe("the queue", () => {
  const EIGHT = { tasks: parallel(8), agents: [..."abcdefgh"], rules: { retries: 0 } };

  test("verifies together what has come meanwhile, up to the batch's size", () => {
    const sizesWith = (batch: number | null) =>
      ended({ ...EIGHT, rules: { batch } }).verified.map(({ length }) => length);
    expect([sizesWith(null), sizesWith(3), sizesWith(1)]).toEqual([[1, 7], [1, 3, 3, 1], Array(8).fill(1)]);
  });

  test.each(parallel(8))("finds $id as the culprit by bisection, and lands the rest", ({ id: bad }) => {
    const simulation = ended({ ...EIGHT, work: ({ id }) => ({ isBroken: id === bad }) });
    expect(unmerged(simulation)).toEqual({ [bad]: "verify" });
    expect(simulation.verified.length).toBeLessThanOrEqual(7);
    expect(simulation.verified).toContainEqual([bad]);
  });

  test("blames no task for a batch that fails only for its size", () => {
    const simulation = ended({ ...EIGHT, rules: { retries: 0 }, mostVerifiedInTime: 1 });
    expect([unmerged(simulation), simulation.starts().length]).toEqual([{}, 8]);
  });

  test.each([0, 3])("holds failing tests for the rest of their group, with ahead %i", (ahead) => {
    const work = ({ id }) => (id === "t1" ? { needs: "t6" } : {});
    const simulation = ended({ tasks: chain(6, { group: "g" }), rules: { ahead, retries: 0 }, work });
    expect([unmerged(simulation), simulation.starts().length, simulation.tips.length]).toEqual([{}, 6, 2]);
  });

  test("blames only the last of such a group, and tests that no later task follows", () => {
    const work = ({ id }) => ({ needs: id === "t1" ? "none" : undefined });
    const simulation = ended({ tasks: parallel(3, { group: "g" }), agents: ["a"], work });
    expect([unmerged(simulation), simulation.starts()]).toEqual([
      { t1: "waiting", t2: "waiting", t3: "verify" },
      ["t1", "t2", "t3", "t3"],
    ]);
    expect(
      unmerged(
        ended({
          tasks: [
            { id: "t1", group: "g" },
            { id: "t2", group: "h" },
          ],
          work,
        }),
      ),
    ).toEqual({ t1: "verify" });
  });

  test("sends a conflict back five times at no cost", () => {
    const simulation = ended({ tasks: parallel(1), rules: { retries: 0 }, conflicts: () => true });
    expect([unmerged(simulation), simulation.starts().length]).toEqual([{ t1: "conflict" }, 6]);
  });

  test("lets tasks that conflict on one file take turns", () => {
    const simulation: Simulation = new Simulation({
      tasks: parallel(4),
      agents: FOUR,
      conflicts: (task, tree) =>
        [...tree.keys()].some((other) => !simulation.treeOf(simulation.task(task).work.commit).has(other)),
    });
    expect([unmerged(simulation.until()), simulation.starts().length]).toEqual([{}, 7]);
  });

  test("checks a failing base once, says so, and starts no more once a task is out of retries", () => {
    const simulation = ended({ tasks: parallel(9), agents: ["a"], verifySeconds: 0.5, baseIsRed: true });
    expect(simulation.verified.filter(({ length }) => length === 0)).toHaveLength(1);
    expect(simulation.task("t1").setback?.reason).toContain("already failing");
    expect(new Set(simulation.starts()).size).toBeLessThanOrEqual(3);
  });
});

describe("a usage limit", () => {
  const limit = (resetAt: string | null = null) => ({ seconds: 0, outcome: { kind: "limit", resetAt } });

  test("is tried again after a minute, doubling to 30, until the wait is over", () => {
    const simulation = ended({ tasks: parallel(2), rules: { retries: 0, wait: 100 * 60_000 }, work: () => limit() });
    const minutes = new Set(eventsOf(simulation, "attempt-started").map(({ at }) => at / 60_000));
    expect([[...minutes], unmerged(simulation)]).toEqual([[0, 1, 3, 7, 15, 31, 61, 91], { t1: "limit", t2: "limit" }]);
  });

  test("lifts at its reset time", () => {
    const work = ({ attempt }) => (attempt === 1 ? limit(new Date(3_600_000).toISOString()) : {});
    const simulation = ended({ tasks: parallel(1), rules: { wait: 7_200_000 }, work });
    expect(eventsOf(simulation, "attempt-started").map(({ at }) => at)).toEqual([0, 3_600_000]);
  });

  test("leaves the agents of other programs at work", () => {
    const agents = [
      { name: "a", program: "one" },
      { name: "b", program: "two" },
    ];
    const simulation = ended({ tasks: parallel(4), agents, work: ({ agent }) => (agent === "a" ? limit() : {}) });
    expect([unmerged(simulation), eventsOf(simulation, "limited").length]).toEqual([{}, 1]);
  });
});

describe("steering", () => {
  test("a message stops a verify that holds its task, and the others of the batch go on", () => {
    const simulation = new Simulation({ tasks: parallel(3), agents: FOUR });
    simulation
      .until(() => simulation.task("t3").state === "verifying")
      .ask({ type: "tell", task: "t3", text: "Louder." });
    expect(simulation.states()).toEqual({ t1: "merged", t2: "queued", t3: "sent-back" });
    expect([unmerged(simulation.until()), simulation.starts()]).toEqual([{}, ["t1", "t2", "t3", "t3"]]);
  });

  test("a paused run lands what is under way, and waits", () => {
    const simulation = new Simulation({ tasks: chain(2) });
    simulation.until(() => simulation.task("t1").isDelivered).ask({ type: "pause" });
    expect(simulation.until(() => simulation.now > 1e8).states()).toEqual({ t1: "merged", t2: "waiting" });
    simulation.ask({ type: "unpause" });
    expect(unmerged(simulation.until())).toEqual({});
  });

  test("a stop that was asked of an ended run holds for the next resume", () => {
    const simulation = new Simulation({ tasks: parallel(2) });
    simulation.kill(false);
    simulation.ask({ type: "stop", task: "t1" });
    expect(unmerged(simulation.resume().until())).toEqual({ t1: "stopped" });
    expect(unmerged(simulation.resume().until())).toEqual({});
  });

  test("a review with no verdict is asked for again without redoing the work", () => {
    const verdicts = [{ kind: "none", setback: setbacks.noVerdict("r", "gave no verdict.", "") }, { kind: "approved" }];
    const review = { by: "worker", reviewers: [{ name: "r", program: "" }] } as const;
    const simulation = ended({ tasks: parallel(1), rules: { review }, review: () => verdicts.shift() });
    expect(unmerged(simulation)).toEqual({ t1: "review" });
    expect([unmerged(simulation.resume().until()), simulation.starts()]).toEqual([{}, ["t1"]]);
  });
});
