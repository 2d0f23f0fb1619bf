import { expect, onTestFinished, test, vi } from "vitest";
import { projectToRun } from "../../../test/support/run.ts";

const list = "- [ ] T1 Write `a.js`\n- [ ] T2 Write `b.js`\n";

test("a worker that ticks every box makes no other task pass for done", async () => {
  const { run, show } = await projectToRun({}, { "f/tasks.md": list });
  const script = `case $T in *T1) echo > a.js; sed 's/\\[ ]/[x]/' f/tasks.md > "$OUT/l"; cp "$OUT/l" f/tasks.md;; *) exit 1;; esac`;
  const { branch, tasks } = await run(script, { retries: 0 }, ["f"]);
  expect([show(branch, "f/tasks.md"), tasks[0]?.drift]).toEqual([list.replace("[ ]", "[x]"), []]);
});

test.each([
  ["exits with 0", 'echo "You have hit your usage limit."'],
  ["leaves an ignored log", "date >> agent.log; exit 1"],
])("an agent that cannot work and %s is not given every task", async (_, script) => {
  const { run, starts } = await projectToRun({ a: "a", b: "b", c: "c", d: "d" }, { ".gitignore": "*.log\n" });
  const { byId } = await run(script, { agents: ["x"], retries: 0 });
  expect([starts(), byId.d?.status]).toEqual([["a", "b", "c"], "blocked"]);
});

test("a task whose only file git ignores is told so, and no empty branch is called its work", async () => {
  const { run, repo } = await projectToRun({ a: "a", b: "b", env: ".env < a b" }, { ".gitignore": ".env\n" });
  const script = 'case $T in env) echo 1 > .env; cat > "$OUT/prompt";; *) echo > $T;; esac';
  const verify = 'until test -e "$SQUAD_ROOT/../prompt"; do sleep 0.05; done';
  const { byId } = await run(script, { ahead: 3, verify });
  expect(byId.env).toMatchObject({
    cause: "no-change",
    reason: expect.stringContaining("git ignores .env"),
    branch: null,
  });
  expect(repo.read("../prompt")).toMatch(/earlier attempts\n- Git ignores \.env/);
});

test("half a task that merges after an idle retry is pointed out", async () => {
  const { run } = await projectToRun({ a: "a" });
  const { byId } = await run("test -e a || { echo half > a; exit 1; }");
  expect(byId.a).toMatchObject({ status: "merged", notes: [expect.stringContaining("last attempt changed nothing")] });
});

test("a list that is not committed runs, with a word on what the agents lack", async () => {
  const { repo, run, warnings, filesOn } = await projectToRun({});
  repo.writeAll({ "f/tasks.md": list, "f/spec.md": "# Spec\n" });
  const { branch } = await run("case $T in *T1) echo > a.js;; *) echo > b.js;; esac", {}, ["f/tasks.md"]);
  expect(filesOn(branch)).toEqual(["README.md", "a.js", "b.js"]);
  expect(warnings).toEqual([expect.stringContaining("Not committed: f/spec.md, f/tasks.md")]);
  repo.git("merge", "-q", branch);
});

test("a state folder that cannot be made is refused with the way out", async () => {
  const { repo, run, warnings } = await projectToRun({ a: "a" });
  vi.stubEnv("XDG_STATE_HOME", repo.path("README.md"));
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(run("echo > a")).rejects.toMatchObject({
    code: "bad-run-option",
    message: expect.stringContaining("XDG_STATE_HOME"),
  });
  expect([warnings, repo.git("branch", "--list", "squad/*")]).toEqual([[], ""]);
});
