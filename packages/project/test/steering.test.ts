import { existsSync } from "node:fs";
import type { ProjectRunOptions } from "@squad/project";
import { describe, expect, test, vi } from "vitest";
import { projectToRun } from "../../../test/support/run.ts";

const until = (condition: string) => `until ${condition}; do sleep 0.05; done`;
const HANGS = `echo half > $T; touch "$OUT/hangs"; ${until("false")}`;
const told = (word: string) => `grep -q ${word} "$SQUAD_PROMPT_FILE"`;

async function steerable(...args: Parameters<typeof projectToRun>) {
  const made = await projectToRun(...args);
  const stateOf = async (id: string) =>
    (await made.project.runs())[0]?.state.tasks.find((task) => task.id === id)?.state;
  return {
    ...made,
    reaches: (id: string, state: string) => vi.waitUntil(async () => (await stateOf(id)) === state, 60_000),
    hangs: () => vi.waitUntil(() => made.repo.has("../hangs"), 60_000),
  };
}

describe("a live run", () => {
  test("takes an answer, and interrupts a worker with a message", async () => {
    const { project, run, show, reaches, hangs } = await steerable({ asks: "asks", hangs: "hangs" });
    const script = `if ${told("Lisbon")}; then echo rest >> $T; elif [ $T = asks ]; then echo "SQUAD-QUESTION: Where?"; else ${HANGS}; fi`;
    const running = run(script, { wait: "2m", retries: 0 });
    await Promise.all([reaches("asks", "asking"), hangs()]);
    for (const task of ["asks", "hangs"]) await project.steer({ type: "tell", task, text: "Lisbon" });
    const { branch, statuses } = await running;
    expect([statuses, show(branch, "hangs")]).toEqual([{ asks: "merged", hangs: "merged" }, "half\nrest\n"]);
    expect((await project.runTask("asks")).prompt).toContain("The question: Where?\nThe answer: Lisbon");
    expect(await project.runDiff("hangs")).toContain("+half\n+rest\n");
  });

  test.each([
    ["stopping its agent", (team) => team.agents.setState("x", "stopped"), "open", "blocked"],
    ["closing it", (team) => team.tasks.close("a"), "closed", "merged"],
    ["deferring it", (team) => team.tasks.update("a", { status: "deferred" }), "deferred", "blocked"],
  ])("stops a task on %s, and keeps its work", async (_, act, status, next) => {
    const { team, run, show, hangs } = await steerable({ a: "a", b: "b < a" });
    const running = run(`if [ $T = a ]; then ${HANGS}; fi; echo > $T`);
    await hangs();
    await act(team);
    const { byId } = await running;
    expect(byId).toMatchObject({ a: { status: "blocked", cause: "stopped" }, b: { status: next } });
    expect([show(byId.a?.branch, "a"), (await team.tasks.show("a")).status]).toEqual(["half\n", status]);
    expect((await team.agents.list()).filter(({ task }) => task)).toEqual([]);
  });

  test("takes in a task that is added to its epic, and redoes one that is reopened", async () => {
    const { repo, team, run, show, reaches } = await steerable({ a: "a", waits: "waits" });
    const running = run(`[ $T != waits ] || ${until('[ -e "$OUT/go" ]')}; echo line >> $T`);
    await reaches("a", "merged");
    await team.tasks.reopen("a");
    await team.tasks.add({ id: "late", title: "Late", parent: "epic", files: ["late"] });
    await reaches("late", "merged");
    repo.write("../go", "");
    const { branch, statuses } = await running;
    expect([statuses, show(branch, "a")]).toEqual([{ a: "merged", waits: "merged", late: "merged" }, "line\nline\n"]);
  });

  test("pauses, waits for a person's review, and gives its events from a cursor", async () => {
    const { project, team, run, starts, reaches } = await steerable({ a: "a", b: "b < a" });
    const running = run("echo > $T", { review: "me", wait: "2m" });
    await reaches("a", "review");
    expect((await team.watch()).runs).toMatchObject([
      { state: "running", tasks: [{ state: "review" }, { state: "waiting" }] },
    ]);
    await expect(project.steer({ type: "approve", task: "b" })).rejects.toMatchObject({ code: "task-not-ready" });
    const { state, status } = await project.steer({ type: "pause" });
    await project.steer({ type: "approve", task: "a" });
    const seen = [];
    for await (const events of project.followRun("epic", { after: state.cursor })) {
      seen.push(...events.map(({ type }) => type));
      if (seen.includes("merged")) break;
    }
    expect([status, seen[0], starts()]).toEqual(["paused", "requested", ["a"]]);
    await project.steer({ type: "unpause" });
    await reaches("b", "review");
    await project.steer({ type: "stop" });
    expect(await running).toMatchObject({ interrupted: true, statuses: { a: "merged", b: "blocked" } });
  });
});

test("a resumed run remembers its options, but asks for a command line again", async () => {
  const { project, run, starts } = await steerable({ a: "a" });
  const resume = (options: ProjectRunOptions) => run("echo > a", { resume: true, ...options });
  expect((await run("echo > a", { review: "me", verify: "true" })).byId.a?.cause).toBe("review");
  await expect(resume({})).rejects.toThrow("This run had --verify.");
  expect((await resume({ verify: "true" })).byId.a?.cause).toBe("review");
  await project.steer({ type: "approve", task: "a" });
  expect([(await resume({ verify: "true" })).statuses, starts()]).toEqual([{ a: "merged" }, ["a"]]);
});

test("the prompt has the task's text, its epic's goal, the charter and the decisions", async () => {
  const files = {
    ".squad/squad.config.json": "{}",
    ".squad/agents/x/charter.md": "Prefer small functions.",
    ".squad/decisions/active.md": "## Store times in UTC\n",
  };
  const { project, team, run } = await steerable({ a: "a" }, files);
  await team.tasks.update("epic", { description: "Sell more tea." });
  await team.tasks.update("a", { description: "Amounts are in cents." });
  await run("echo > a");
  const { prompt, logFile } = await project.runTask("a");
  for (const text of ["Sell more tea.", "in cents", "small functions", "times in UTC"]) expect(prompt).toContain(text);
  expect(existsSync(logFile)).toBe(true);
});

test("a task of a list gets a description that was added to it, and one that its worker closes still merges", async () => {
  const { repo, project, team, run } = await steerable({}, { "tasks.md": "- [ ] T1 Write `a.txt`\n" });
  await team.applyPlan(["tasks.md"], { assign: false });
  await team.tasks.update("tasks.md#T1", { description: "Amounts are in cents." });
  const running = run(`touch a.txt "$OUT/began"; ${until('[ -e "$OUT/go" ]')}; sleep 0.7`, {}, ["tasks.md"]);
  await vi.waitUntil(() => repo.has("../began"), 60_000);
  vi.stubEnv("SQUAD_TASK_ID", "tasks.md#T1");
  await team.tasks.close("tasks.md#T1").finally(() => vi.unstubAllEnvs());
  repo.write("../go", "");
  const [{ status, commit }] = (await running).tasks;
  expect([status, (await team.tasks.show("tasks.md#T1")).commit]).toEqual(["merged", commit]);
  expect((await project.runTask("T1")).prompt).toContain("in cents");
});

test.each([
  [{ with: "claude" }, "not both"],
  [{ review: "nobody" }, "neither a program nor an agent"],
  [{ budget: "5" }, "Write it like 5usd"],
  [{ budget: "5usd" }, "reports no usage"],
  [{ batch: 0 }, "at least 1"],
])("%o is refused before anything starts", async (options, message) => {
  const { project, run } = await steerable({ a: "a" });
  await expect(run("echo > a", options)).rejects.toThrow(message);
  expect(await project.runs()).toEqual([]);
});
