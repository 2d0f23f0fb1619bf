import { once } from "node:events";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openProject } from "@squad/project";
import { expect, onTestFinished, test } from "vitest";
import { spec, type TestProject, tempProject } from "#testing";

async function teamOf({ root }: TestProject) {
  const project = await openProject(root);
  onTestFinished(() => project.close());
  return project.team();
}

test("of many processes that claim one task, one wins and the others are told who", { timeout: 60_000 }, async () => {
  const project = tempProject();
  const team = await teamOf(project);
  const names = ["a", "b", "c", "d", "e", "f"];
  for (const name of names) await team.agents.register(name);
  await team.tasks.add({ id: "t", title: "T" });
  const results = await Promise.all(
    names.map(async (name) => {
      const child = project.start(["task", "claim", "t", "--agent", name, "--json"], { stdio: "pipe" });
      const [output, [status]] = await Promise.all([child.stdout?.toArray(), once(child, "close")]);
      const { error } = JSON.parse(output?.join("") ?? "");
      return `${status} ${error?.code ?? "won"}`;
    }),
  );
  expect(results.sort()).toEqual(["0 won", ...Array(5).fill("1 task-taken")]);
});

test("an import that is killed while it writes leaves all of it or none", { timeout: 120_000 }, async () => {
  const notes = "x".repeat(30_000);
  const text = Array.from({ length: 1500 }, (_, i) => JSON.stringify({ id: `t${i}`, title: "T", notes })).join("\n");
  const project = tempProject({ "in.jsonl": text });
  const team = await teamOf(project);
  await team.tasks.add({ title: "Mine" });
  const child = project.start(["task", "import", "in.jsonl"]);
  const ended = once(child, "close");
  // The import outgrows SQLite's cache, so the log grows long before the commit.
  while (child.exitCode === null && statSync(project.path(".git/squad/team.db-wal")).size < 2e6) await sleep(1);
  child.kill("SIGKILL");
  expect((await ended)[1]).toBe("SIGKILL");
  const imports = await team.events({ types: ["tasks-imported"] });
  expect(await team.tasks.export()).toHaveLength(1 + 1500 * imports.length);
  await team.tasks.add({ title: "Still writable" });
});

test("worktrees share the tasks and the main worktree's beads, and git stays clean", async () => {
  const project = tempProject({ ".beads/issues.jsonl": '{"id":"old","title":"Old"}\n', "specs/a.md": "# A\n" });
  project.commit();
  project.git("worktree", "add", "-q", "../other");
  project.write(".beads/issues.jsonl", '{"id":"new","title":"New"}\n');
  project.run(["task", "add", "A", "--id", "a", "--spec", "a.md"], { cwd: "../other/specs" });
  expect(await (await teamOf(project)).tasks.list()).toMatchObject([{ id: "new" }, { id: "a", spec: "specs/a.md" }]);
  expect(project.git("status", "--porcelain")).toBe(" M .beads/issues.jsonl\n");
}, 30_000);

test("the gate takes volatility and duplicates from the project's specs", async () => {
  const project = tempProject({ "specs/a.md": spec("a"), "specs/copy.md": spec("a") });
  for (let edit = 0; edit < 6; edit++) {
    project.write("specs/busy.md", spec(`edit ${edit}`));
    project.commit();
  }
  expect(await (await teamOf(project)).gate("specs/a.md")).toMatchObject({
    verdict: "WARN",
    duplicates: ["specs/copy.md"],
  });
  expect(project.json(["team", "gate", "specs/busy.md"], { status: 1 })).toMatchObject({ volatility: "high" });
}, 30_000);

test("a task's text stays text in a Mermaid chart", () => {
  const project = tempProject({ "tasks.md": '- [ ] T1 Say "hi"] --> <b>\n- [ ] T2 direction TB\n' });
  const { stdout } = project.run(["team", "plan", "tasks.md", "--format", "mermaid"]);
  expect(stdout).toContain('t0["T1: Say #34;hi#34;] --#62; #60;b#62;"]');
  expect(stdout).toContain('t1["T2: #100;irection TB"]');
  expect(stdout).toContain("\n  t0 --> t1\n");
}, 30_000);

test("a plan that is too long for JSON is refused with a way out", () => {
  const path = `${"a".repeat(100)}/tasks.md`;
  const phase = (n: number) => Array.from({ length: 2100 }, (_, i) => `- [ ] T${n}${i + 1000} [P] Build\n`).join("");
  const project = tempProject({ [path]: `## Phase 1\n${phase(1)}## Phase 2\n${phase(2)}` });
  expect(project.json(["team", "plan", path], { status: 2 })).toMatchObject({
    error: { message: expect.stringContaining("Leave out --json") },
  });
}, 30_000);
