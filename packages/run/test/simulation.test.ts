import assert from "node:assert/strict";
import { expect, test } from "vitest";
import { setbacks } from "../src/loop/setbacks.ts";
import { reduceRun } from "../src/state/reduce.ts";
import { emptyRun } from "../src/state/state.ts";
import { whyUnmerged } from "../src/state/views.ts";
import { Simulation, type World } from "./simulation.ts";

const RUNS = Number(process.env.SQUAD_SIMULATED_RUNS ?? 2000);

function dice(seed: number) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0;
  const below = (most: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * most);
  };
  return {
    below,
    oneIn: (odds: number) => below(odds) === 0,
    pick: <T>(items: T[]) => items[below(items.length)] as T,
  };
}

/** While `mood.isCalm`, nothing goes wrong. */
function randomWorld({ below, oneIn, pick }: ReturnType<typeof dice>, mood: { isCalm: boolean }): World {
  const size = 1 + below(12);
  const groupSize = 1 + below(5);
  const groupOf = (index: number) => `g${Math.floor(index / groupSize)}`;
  const tasks = Array.from({ length: size }, (_, index) => ({
    id: `t${index}`,
    group: groupOf(index),
    files: oneIn(2) ? [pick(["x", "y", "z"])] : [],
    dependsOn: [...new Set(Array.from({ length: index === 0 ? 0 : below(3) }, () => `t${below(index)}`))],
    preferredAgent: oneIn(5) ? "a" : null,
    routed: oneIn(2),
  }));
  const tests = new Map(
    tasks.flatMap(({ id, group }, at) => (tasks[at + 1]?.group === group && oneIn(4) ? [[id, `t${at + 1}`]] : [])),
  );
  const trouble = (odds: number) => !mood.isCalm && oneIn(odds);
  const outcomes = [
    { kind: "setback", setback: setbacks.worker("failed.", ""), idle: true },
    { kind: "setback", setback: setbacks.noChange(null), idle: false },
    { kind: "unprepared", setback: setbacks.preparation("install", "failed.", "") },
    { kind: "question", question: "Which?" },
    { kind: "limit", resetAt: null },
    { kind: "bases-conflict", files: ["lock"] },
    { kind: "unsigned", message: "No key." },
  ];
  const verdicts = [
    { kind: "changes", setback: setbacks.changes("r", "More.") },
    { kind: "none", setback: setbacks.noVerdict("r", "gave no verdict.", "") },
    { kind: "limit", resetAt: null },
  ];
  const reviewers = [{ name: "r", program: "one" }];
  return {
    tasks,
    agents: ["a", "b", "c", "d"].slice(below(4)).map((name) => ({ name, program: pick(["one", "two"]) })),
    rules: {
      retries: below(3),
      batch: pick([null, null, 1, 3]),
      ahead: pick([0, 1, 3]),
      wait: pick([0, 300_000]),
      review: pick([null, null, { by: "person" }, { by: "worker", reviewers }]),
    },
    verifySeconds: 1 + below(8),
    work: ({ id }) => ({
      seconds: 1 + below(6),
      isBroken: trouble(6),
      needs: mood.isCalm ? undefined : tests.get(id),
      outcome: trouble(5) ? pick(outcomes) : undefined,
    }),
    review: () => (trouble(4) ? pick(verdicts) : { kind: "approved" }),
    conflicts: () => trouble(10),
    undermines: () => oneIn(3),
    faults: () => trouble(40),
  };
}

function checkMoment({ run }: Simulation) {
  const working = run.tasks.filter(({ state }) => state === "working");
  assert.equal(new Set(working.map(({ agent }) => agent)).size, working.length, "an agent has two tasks");
  for (const task of working) {
    const isRelated = (other: typeof task) => task.builtOn.includes(other.id) || other.builtOn.includes(task.id);
    const rival = working.find((other) => other !== task && other.files.some((file) => task.files.includes(file)));
    assert.ok(!rival || isRelated(rival) || [task, rival].some(({ attempt }) => attempt > 1), "two tasks share a file");
  }
}

function checkHistory(simulation: Simulation) {
  const { run, tips, passed, mergeOf, pieces, commits, branches } = simulation;
  for (const tip of tips.slice(1)) assert.ok(passed.has(tip), "the branch moved to a tree that had not passed");
  assert.equal(run.tip, simulation.tip);
  const merges = [];
  for (let merge = mergeOf.get(run.tip); merge; merge = mergeOf.get(merge.parent)) merges.push(merge);
  assert.equal(new Set(merges.map(({ delivery }) => delivery)).size, merges.length, "a delivery merged twice");
  const landed = new Set(merges.map(({ task }) => task));
  for (const task of simulation.treeOf(run.tip).keys()) assert.ok(landed.has(task), "work landed under another task");
  for (const piece of pieces) {
    const holder = simulation.task(piece.task).state === "merged" ? run.tip : branches.get(piece.task);
    assert.ok(commits.get(holder as string)?.has(piece), "work was dropped");
  }
  for (const task of run.tasks) {
    assert.equal(task.state === "merged", whyUnmerged(run, task) === null);
    assert.ok(!["working", "verifying"].includes(task.state), "a task is left half way");
    if (task.state === "merged") for (const id of task.dependsOn) assert.ok(landed.has(id), "it merged too early");
  }
}

/** Failures, conflicts, steering, kills and resumes, and then calm, in which all must merge. */
function simulate(seed: number) {
  const random = dice(seed);
  const { oneIn, pick } = random;
  const mood = { isCalm: false };
  const simulation = new Simulation(randomWorld(random, mood));
  const meddles = oneIn(2);
  const approveAll = () => {
    for (const { id, state, reviewer } of simulation.run.tasks)
      if (state === "review" && reviewer === null) simulation.ask({ type: "approve", task: id });
  };
  for (let round = 0; round < 3; round++) {
    for (let count = 0; simulation.step(); count++) {
      assert.ok(count < 2000, "the run does not end");
      checkMoment(simulation);
      if (oneIn(3)) approveAll();
      if (simulation.run.paused && oneIn(3)) simulation.ask({ type: "unpause" });
      if (meddles && oneIn(15)) {
        const type = pick(["tell", "tell", "retry", "stop", "approve", "pause"]);
        simulation.ask(type === "pause" ? { type } : { type, task: pick(simulation.run.ids), text: "More." });
      }
      if (oneIn(200)) simulation.ask({ type: "stop" });
      if (oneIn(80)) simulation.kill(oneIn(2));
    }
    checkHistory(simulation);
    simulation.resume();
  }
  mood.isCalm = true;
  simulation.world.rules = { ...simulation.world.rules, retries: 2, wait: 60_000 };
  simulation.kill(false);
  for (const { id, state } of simulation.run.tasks)
    if (state !== "merged") simulation.ask({ type: "tell", task: id, text: "Again." });
  simulation.resume().until(() => Boolean(approveAll()));
  checkHistory(simulation);
  assert.deepEqual(new Set(Object.values(simulation.states())), new Set(["merged"]));
  if (seed % 10 === 0)
    assert.deepEqual(reduceRun(emptyRun("test"), JSON.parse(JSON.stringify(simulation.log))), simulation.run);
  return simulation.log;
}

test(`${RUNS} random runs: only verified trees land, each delivery once, no work is dropped, and each run ends`, () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < RUNS; seed++) {
    try {
      for (const { type } of simulate(seed)) seen.add(type);
    } catch (error) {
      throw new Error(`With seed ${seed}: ${(error as Error).message}`, { cause: error });
    }
  }
  const rare = ["held", "base-checked", "batch-dropped", "limit-lifted", "asked", "put-off", "stopped", "finished"];
  expect([...seen]).toEqual(expect.arrayContaining(rare));
}, 120_000);
