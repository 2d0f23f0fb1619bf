import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { openProject } from "@squad/project";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempProject } from "#testing";

const LIST = "# Tasks: Greetings\n\n- [ ] T1 [P] Write `T1.txt`\n- [ ] T2 [P] Write `T2.txt`\n";
const WRITE = `T=\${SQUAD_TASK_ID##*#}; echo $T > $T.txt`;

async function afterRun(exec: string, files: Record<string, string> = { "f/tasks.md": LIST }, verify?: string) {
  const folder = tempProject(files);
  folder.commit();
  const project = await openProject(folder.root);
  onTestFinished(() => project.close());
  await project.run(Object.keys(files).slice(0, 1), { agents: ["ada"], exec, verify, retries: 0 });
  return { folder, project };
}

test("the text has each task's summary, the checks and what is left, and an agent's words do nothing", async () => {
  const says = "echo 'Fixes #7 for @someone <!-- `a<b`'; echo 'SQUAD-FOLLOW-UP: Translate it'";
  const { project } = await afterRun(`${WRITE}; ${says}`, undefined, "test ! -e T2.txt");
  const { title, body } = await project.finish();
  expect(title).toBe("Greetings");
  expect(body).toContain("- **T1** Write `T1.txt`\n  > Fixes issue #7 for `@someone` &lt;!-- `a<b`\n");
  expect(body).toMatch(
    /^1 of 2 tasks done.*- Verified: .*- Not reviewed.*## Left to do\n\n- \*\*T2\*\* .*verify.*Translate it/s,
  );
  await expect(project.finish("other")).rejects.toMatchObject({ code: "no-such-run" });
});

test("a branch that has moved since the run is not called verified", async () => {
  const { folder, project } = await afterRun(WRITE, undefined, "true");
  folder.git("switch", "-q", "squad/f");
  folder.write("later.txt", "by hand");
  folder.commit();
  expect((await project.finish()).body).toContain("- Not verified");
});

test("a worker that writes an old copy of the list opens no merged task's box again", async () => {
  const files = { "f/tasks.md": LIST.replaceAll("[P] ", "") };
  const { folder } = await afterRun(`${WRITE}; cp "$SQUAD_ROOT/f/tasks.md" f`, files);
  expect(folder.git("show", "squad/f:f/tasks.md")).not.toContain("[ ]");
});

test("a drafted run that a command reviewed names one reviewer, and the files to set aside", async () => {
  const folder = tempProject({ "../list.md": LIST });
  folder.commit();
  folder.git("remote", "add", "origin", "../remote.git");
  const project = await openProject(folder.root);
  onTestFinished(() => project.close());
  const drafter =
    'cp "$SQUAD_ROOT/../list.md" "$SQUAD_DRAFT_DIR/tasks.md"; echo "# Greet" > "$SQUAD_DRAFT_DIR/spec.md"';
  const { path } = await project.draft("Greet people", { exec: drafter });
  await project.run([path], { agents: ["ada", "bo"], exec: WRITE, reviewExec: "sleep 0.3; echo SQUAD-APPROVE" });
  const { body, draft } = await project.planPullRequest();
  expect(body.match(/^- Reviewed.*/gm)).toEqual(["- Reviewed and approved by the reviewer: every task."]);
  expect(draft).toEqual([`${path}/spec.md`, `${path}/tasks.md`]);
});

test("only the issues that merged are closed, each in its own repository", async () => {
  const issue = (number: number, home: string) => ({
    number,
    title: `Do ${number}`,
    state: "OPEN",
    body: "",
    url: `https://example.com/${home}/issues/${number}`,
  });
  const issues = JSON.stringify([issue(1, "us/app"), issue(2, "us/app"), issue(3, "us/plans")]);
  const { folder, project } = await afterRun(`${WRITE}; test $T != 2`, { "issues.json": issues });
  folder.git("remote", "add", "origin", "git@example.com:Us/app.git");
  const { body } = await project.finish();
  expect([body.match(/^Closes .*/gm), body.includes("- Not verified")]).toEqual([
    ["Closes #1", "Closes us/plans#3"],
    true,
  ]);
});

test("the branch is pushed and its pull request opened, then updated", async () => {
  const { folder, project } = await afterRun(WRITE);
  await expect(project.planPullRequest()).rejects.toMatchObject({ code: "no-remote" });
  folder.git("init", "-q", "--bare", "../remote.git");
  folder.git("remote", "add", "hub", "../remote.git");
  folder.git("push", "-q", "hub", "main");
  folder.write(
    "../bin/gh",
    `#!/bin/sh
echo "$@" >> ../calls
case $2 in
  view) cat ../open 2>/dev/null;;
  create) cat > ../body; echo '{"url":"https://example.com/pull/1","state":"OPEN"}' > ../open; echo https://example.com/pull/1;;
esac`,
  );
  chmodSync(folder.path("../bin/gh"), 0o755);
  vi.stubEnv("PATH", `${folder.path("../bin")}${delimiter}${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const plan = await project.planPullRequest("squad/f");
  expect(folder.git("ls-remote", "hub", "squad/f")).toBe("");
  expect(await project.openPullRequest(plan)).toEqual({ url: "https://example.com/pull/1", created: true });
  expect(await project.openPullRequest(plan)).toEqual({ url: "https://example.com/pull/1", created: false });
  expect([folder.git("ls-remote", "hub", "squad/f").split("\t")[0], folder.read("../body")]).toEqual([
    plan.commit,
    plan.body,
  ]);
  expect(folder.read("../calls").match(/^pr (create|edit).*/gm)).toEqual([
    "pr create --head squad/f --base main --title Greetings --body-file -",
    "pr edit https://example.com/pull/1 --title Greetings --body-file -",
  ]);
  const theirs = folder.git("commit-tree", "-p", plan.commit, "-m", "Theirs", `${plan.commit}^{tree}`).trim();
  folder.git("push", "-q", "hub", `${theirs}:refs/heads/squad/f`);
  await expect(project.openPullRequest(plan)).rejects.toMatchObject({ code: "push-failed" });
});

test("cleaning takes logs and merged branches, never unmerged work, and is undone", async () => {
  const { folder, project } = await afterRun(`${WRITE}; echo said; echo x > kept.tmp; test $T = T1`, {
    "f/tasks.md": LIST,
    ".gitignore": "*.tmp\n",
  });
  const branches = () => folder.git("branch", "--format=%(refname:short) %(objectname)");
  const early = await project.planRunClean();
  expect(early.runs[0]?.branches).toEqual([]);
  folder.git("merge", "-q", "squad/f");
  await expect(project.cleanRuns(early)).rejects.toMatchObject({ code: "plan-changed" });
  const before = [branches(), folder.snapshot(".git/squad/runs")];
  await project.cleanRuns(await project.planRunClean());
  expect(branches()).toMatch(/^main \w+\nsquad\/f--2-t2 \w+\n$/);
  expect(Object.keys(folder.snapshot(".git/squad/runs")).filter((path) => /\.(log|md|tmp)$/.test(path))).toEqual([
    ".git/squad/runs/f/1-t1.ignored/kept.tmp",
    ".git/squad/runs/f/2-t2.ignored/kept.tmp",
  ]);
  expect((await project.undo()).restored).toContain("squad/f");
  expect([branches(), folder.snapshot(".git/squad/runs")]).toEqual(before);
  expect(folder.git("status", "--porcelain")).toBe("");
  await project.cleanRuns(await project.planRunClean());
  const { tasks } = await project.run([], { resume: true, agents: ["ada"], exec: WRITE });
  expect(tasks.every(({ status }) => status === "merged")).toBe(true);
  expect(folder.git("show", "squad/f:T1.txt", "squad/f:T2.txt")).toBe("T1\nT2\n");
});
