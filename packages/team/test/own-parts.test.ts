import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findRepository } from "@squad/git";
import { openTeamStore, RegistryError, type TeamStore } from "@squad/registry";
import { openWorkspace } from "@squad/run/internal";
import { createTeam, type RunEvent, type RunOptions } from "@squad/team";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { nameRun } from "../src/run/names.ts";
import { markStart } from "../src/run/unfinished-starts.ts";

/** A program's own store, places and worker. The store has only what the first release asked of one. */
async function ownParts() {
  const repo = tempProject({ "tasks.md": "- [ ] T1 Write `T1.txt`\n- [ ] T2 Write `T2.txt`\n" });
  repo.commit();
  const real = await openTeamStore({ file: repo.path("../team.db") });
  onTestFinished(() => real.close());
  const outage = { calls: 0 };
  const plain = (use) => (reader) => {
    if (outage.calls-- > 0) throw new RegistryError("store-unavailable", "The server is gone.");
    return use({ ...reader, runs: undefined, events: ({ afterSeq: _, ...filter } = {}) => reader.events(filter) });
  };
  const store: TeamStore = {
    read: (use) => real.read(plain(use)),
    write: (use) => real.write(plain(use)),
    close: real.close,
  };
  const team = createTeam({ store, root: repo.root });
  const places = {
    repository: await findRepository(repo.root),
    runsFolder: repo.path("../runs"),
    worktreesFolder: repo.path("../worktrees"),
    takeLock: async () => () => {},
  };
  const folders: string[] = [];
  const run = (act: (task: string) => unknown, options: Partial<RunOptions> = {}) => {
    async function work({ task, folder }) {
      folders.push(folder);
      writeFileSync(join(folder, `${task.slice(-2)}.txt`), "work\n", { flag: "a" });
      return act(task.slice(-2)) === false ? { ok: false, message: "gave up" } : { ok: true };
    }
    return team.run(places, ["tasks.md"], { worker: () => ({ work }), agents: ["a"], retries: 0, ...options });
  };
  return { repo, team, places, outage, folders, run };
}

test("a program's own store, places and worker run and resume, with the events that it knows", async () => {
  const { repo, team, places, folders, run } = await ownParts();
  const events: RunEvent[] = [];
  const first = await run((task) => task === "T1", { verify: "true", onEvent: (event) => events.push(event) });
  expect(events.map((event) => event.stage ?? event.outcome?.status ?? event.type).join(" ")).toBe(
    "started preparing working queued verifying merged preparing working failed",
  );
  expect([first.tasks[1]?.reason, folders[0]?.startsWith(places.worktreesFolder)]).toEqual([
    "The worker failed: gave up.",
    true,
  ]);
  await run(() => true, { resume: true });
  expect(repo.git("show", `${first.branch}:T2.txt`)).toBe("work\nwork\n");
  expect(await (await team.runs()).list()).toMatchObject([
    { status: "ended", state: { tasks: [{ attempt: 1 }, { attempt: 2 }] } },
  ]);
});

test("the task under way when the signal stops a run has failed, and those not begun are blocked", async () => {
  const { run } = await ownParts();
  const stop = new AbortController();
  const ended: string[] = [];
  const onEvent = (event: RunEvent) => event.type === "ended" && ended.push(event.outcome.status);
  const { tasks, interrupted } = await run(() => stop.abort(), { signal: stop.signal, onEvent });
  expect([interrupted, ended]).toEqual([true, ["failed"]]);
  expect(tasks).toMatchObject([
    { status: "failed", reason: "The run was stopped.", cause: "stopped", branch: "squad/run--1-t1" },
    { status: "blocked" },
  ]);
});

test("a run that was killed before the store knew of it leaves no branch or worktree behind", async () => {
  const { repo, places, run } = await ownParts();
  const base = repo.git("rev-parse", "HEAD").trim();
  markStart(places, "run", base);
  const workspace = await openWorkspace({ ...places, run: "run", runFolder: join(places.runsFolder, "run") });
  await workspace.openQueue({ branch: "squad/run", base, verifies: false });
  const { branch } = await run(() => true, { resume: true });
  expect([branch, repo.git("branch", "--list", "squad/*").trim()]).toEqual(["squad/run", "squad/run"]);
  expect(repo.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a store that is out of reach for a while only holds the run up", async () => {
  const { outage, run } = await ownParts();
  const warnings: string[] = [];
  const result = await run(() => Object.assign(outage, { calls: 3 }), { onWarning: (text) => warnings.push(text) });
  expect(result.tasks.map(({ status }) => status)).toEqual(["merged", "merged"]);
  expect(warnings[0]).toBe("The run waits until the store is back. The server is gone.");
});

test("a run that Squad 0.1 left when it was killed goes on with the work in its worktree", async () => {
  const { repo, team, places, run } = await ownParts();
  await team.applyPlan(["tasks.md"], { agents: ["a"] });
  const [folder, worktree] = [join(places.runsFolder, "run"), join(places.worktreesFolder, "run--1-t1")];
  const base = repo.git("rev-parse", "HEAD").trim();
  repo.git("branch", "squad/run");
  repo.git("worktree", "add", "-q", "-b", "squad/run--1-t1", worktree);
  writeFileSync(join(worktree, "T1.txt"), "half\n");
  mkdirSync(folder, { recursive: true });
  const facts = { version: 1, number: 1, targets: ["tasks.md"], base, worktrees: "../../worktrees", session: 1 };
  const tasks = ["tasks.md#T1", "tasks.md#T2"];
  writeFileSync(join(folder, "run.json"), JSON.stringify({ ...facts, verified: false, open: true, tasks }));
  const note = { worktree: "working", claim: { agent: "a", workspace: null }, delivered: false, setback: null };
  writeFileSync(join(folder, "1-t1.json"), JSON.stringify(note));
  expect(await (await team.runs(places.runsFolder)).show()).toMatchObject({ status: "interrupted" });
  const { branch } = await run(() => true, { resume: true });
  expect([branch, repo.git("show", `${branch}:T1.txt`, `${branch}:T2.txt`)]).toEqual([
    "squad/run",
    "half\nwork\nwork\n",
  ]);
  expect(repo.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a run is named after its target, by a name that no branch can clash with", () => {
  expect(nameRun("specs/001 Café/tasks.md", [])).toBe("001-cafe");
  expect(nameRun("epic", ["Epic--1-a", "epic-2/x"])).toBe("epic-3");
  expect(nameRun("日本", [])).toBe("run");
});
