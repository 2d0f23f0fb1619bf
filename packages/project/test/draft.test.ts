import { readdirSync, symlinkSync } from "node:fs";
import { ownIdentity } from "@squad/processes";
import { openProject } from "@squad/project";
import type { Assignment } from "@squad/run";
import { expect, onTestFinished, test } from "vitest";
import { TestProject, tempProject } from "#testing";
import { EXAMPLE_LIST } from "../src/draft/prompt.ts";

const LIST = "- [ ] T1 [P] Write `a.txt`\n- [ ] T2 [P] Write `b.txt`\n";

async function setUp(files: Record<string, string> = {}) {
  const folder = tempProject({ "README.md": "# Shop\n", ...files });
  folder.commit();
  const warnings: string[] = [];
  const project = await openProject(folder.root, { onWarning: (message) => warnings.push(message) });
  onTestFinished(() => project.close());
  const calls: Assignment[] = [];
  /** A worker that writes the next of `tries` into the draft's folder, or calls it. */
  const writing = (...tries: (Record<string, string> | ((worktree: TestProject) => void))[]) => ({
    async work(assignment: Assignment) {
      calls.push(assignment);
      const next = tries[Math.min(assignment.attempt, tries.length) - 1] ?? {};
      if (typeof next === "function") next(new TestProject(assignment.folder));
      else new TestProject(`${assignment.folder}/${assignment.environment?.SQUAD_DRAFT_DIR}`).writeAll(next);
      return { ok: true as const };
    },
  });
  return { folder, project, warnings, calls, writing };
}

test("an idea becomes a folder, as one operation, and nothing else is taken over", async () => {
  const { folder, project, calls, writing, warnings } = await setUp({ "specs/007-old/spec.md": "# Old\n" });
  const before = folder.snapshot();
  const worker = writing({ "spec.md": "# Reminders\n", "tasks.md": EXAMPLE_LIST, "../../README.md": "meddling" });
  const { path, plan, written } = await project.draft("Let people set a $(reminder)", { worker });
  expect([path, written, calls.length, warnings]).toEqual([
    "specs/008-people-set-reminder",
    [`${path}/spec.md`, `${path}/tasks.md`],
    1,
    [],
  ]);
  expect(
    plan.waves.map((wave) =>
      wave
        .map(({ id }) => id.slice(-1))
        .sort()
        .join(""),
    ),
  ).toEqual(["1", "235", "4", "6"]);
  expect(folder.read("README.md")).toBe("# Shop\n");
  await project.undo();
  expect([folder.snapshot(), folder.git("worktree", "list").trim().split("\n").length]).toEqual([before, 1]);
});

test.each([
  ["no list", "", "There is no list"],
  ["no box", "Just prose.\n", "tasks.md"],
  ["a cycle", "- [ ] T1 [P] `a.txt` (depends on T2)\n- [ ] T2 [P] `b.txt` (depends on T1)\n", "T2"],
  ["an unknown task", "- [ ] T1 Write `a.txt` (depends on T9)\n", "T9"],
  ["a task with no file", "- [ ] T1 Build it\n- [ ] T2 Run the tests\n", "collide with others: T1."],
])("%s is sent back", async (_, list, fault) => {
  const { project, calls, writing } = await setUp();
  await project.draft("Idea", { worker: writing(list ? { "tasks.md": list } : {}, { "tasks.md": LIST }) });
  expect(calls.map(({ prompt }) => prompt.split("## Mend")[1]?.includes(fault))).toEqual([undefined, true]);
});

test("after three tries nothing is written, and the agent's files are kept", async () => {
  const { folder, project, calls, writing } = await setUp();
  await expect(project.draft("Idea", { worker: writing({ "spec.md": "mine" }) })).rejects.toMatchObject({
    code: "draft-failed",
  });
  const [kept] = readdirSync(folder.path(".git/squad/drafts"));
  expect([calls.length, folder.has("specs")]).toEqual([3, false]);
  expect(folder.read(`.git/squad/drafts/${kept}/unfinished/specs/001-idea/spec.md`)).toBe("mine");
});

test("a draft that a newer Squad left unfinished is refused, and left alone", async () => {
  const { folder, project, calls, writing } = await setUp();
  const left = `.git/squad/drafts/draft-${ownIdentity().replace(/\w+$/, "ended")}-a`;
  const files = { [`${left}/place.json`]: '{"version":2}', [`${left}/worktrees/scratch.json`]: "{}" };
  folder.writeAll(files);
  await expect(project.draft("Idea", { worker: writing() })).rejects.toThrow(/place.json .*Upgrade Squad/);
  expect([calls, Object.keys(files).map((path) => folder.read(path))]).toEqual([[], Object.values(files)]);
});

test("a list is given as the checkout has it, and rewritten only on apply, with no second call", async () => {
  const { folder, project, calls, writing } = await setUp({ "f/tasks.md": "- [ ] T1 Old\n" });
  const mine = "- [ ] T1 Write a\n- [ ] T2 Write b\n";
  folder.write("f/tasks.md", mine);
  const worker = writing((worktree) => {
    expect(worktree.read("f/tasks.md")).toBe(mine);
    worktree.write("f/tasks.md", LIST);
  });
  const shown = await project.draft("f", { worker });
  expect([shown.operation, shown.plan.waves.length, folder.read("f/tasks.md")]).toEqual([null, 1, mine]);
  expect(shown.proposed[0]?.diff).toContain("+- [ ] T2 [P] Write `b.txt`");
  folder.write("f/tasks.md", `${mine}- [ ] T3 More\n`);
  await expect(project.draft("f/tasks.md", { apply: true })).rejects.toMatchObject({ code: "draft-outdated" });
  folder.write("f/tasks.md", mine);
  await project.draft("f/tasks.md", { apply: true });
  expect([folder.read("f/tasks.md"), calls.length]).toEqual([LIST, 1]);
  await project.undo();
  expect(folder.read("f/tasks.md")).toBe(mine);
});

test("of a list at the root, only the list is taken over", async () => {
  const { folder, project, writing } = await setUp({ "tasks.md": "- [ ] T1 Write a\n" });
  const { path, written } = await project.draft("tasks.md", {
    worker: writing({ "tasks.md": LIST, "a.txt": "a" }),
    apply: true,
  });
  expect([path, written, folder.has("a.txt")]).toEqual(["tasks.md", ["tasks.md"], false]);
});

test("a spec that is not committed gets a folder for its tasks", async () => {
  const { folder, project, writing } = await setUp();
  folder.write("specs/login.md", "# Login\n");
  const worker = writing((worktree) => {
    worktree.write("specs/login/tasks.md", worktree.read("specs/login.md") + LIST);
    symlinkSync(folder.path("README.md"), worktree.path("specs/login/link.md"));
  });
  expect(await project.draft("specs/login.md", { worker })).toMatchObject({
    path: "specs/login",
    written: ["specs/login/tasks.md"],
  });
});

test.each(["", "specs/missing.md", "..", "."])("%j is refused before any agent runs", async (given) => {
  const { project, calls, writing } = await setUp();
  await expect(project.draft(given, { worker: writing() })).rejects.toMatchObject({ code: "bad-input" });
  expect(calls).toEqual([]);
});

test("a run commits an uncommitted draft on its own branch, and ticks it there", async () => {
  const { folder, project, writing } = await setUp();
  const { path, written } = await project.draft("Idea", {
    worker: writing({ "spec.md": "# Idea\n", "tasks.md": LIST }),
  });
  const status = folder.git("status", "--porcelain", "--branch");
  const { branch, draft } = await project.run([path], {
    agents: ["ada"],
    exec: "case $SQUAD_TASK_ID in *1) f=a;; *) f=b;; esac; echo x > $f.txt",
  });
  expect([draft, folder.git("status", "--porcelain", "--branch")]).toEqual([written, status]);
  folder.git("stash", "push", "--include-untracked", "--", ...written);
  folder.git("merge", `${branch}`);
  expect(folder.read(`${path}/tasks.md`)).toBe(LIST.replaceAll("[ ]", "[x]"));
});
