import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { TestProject, tempProject } from "#testing";
import { tempWorkspace } from "./temp-workspace.ts";

const keptBranches = (project: TestProject) =>
  project.git("branch", "--format=%(refname:short)", "--list", "squad/r--*--*").split("\n").filter(Boolean);

test.each<[string, string[][]]>([
  [
    "resets away",
    [
      ["commit", "-qm", "x"],
      ["reset", "-q", "--hard", "HEAD^"],
    ],
  ],
  [
    "leaves on another branch",
    [
      ["switch", "-qc", "idea"],
      ["commit", "-qm", "x"],
      ["switch", "-q", "-"],
      ["branch", "-D", "idea"],
    ],
  ],
  [
    "leaves on no branch",
    [
      ["switch", "-q", "--detach"],
      ["commit", "-qm", "x"],
      ["switch", "-q", "-"],
    ],
  ],
  ["stashes", [["stash", "-q"]]],
])("what a worker %s gets a branch, once", async (_, commands) => {
  const { project, task, attempt } = await tempWorkspace({}, {}, (project) =>
    project.git("config", "core.logAllRefUpdates", "false"),
  );
  const { changed, notes, wrote } = await attempt(task("a"), (folder) => {
    folder.write("idea", "precious");
    for (const command of [["add", "idea"], ...commands]) folder.git(...command);
  });
  const [kept = ""] = keptBranches(project);
  expect([changed, wrote, notes]).toEqual([[], true, [expect.stringContaining(kept)]]);
  expect(project.git("show", `${kept}:idea`)).toBe("precious");
  expect([(await attempt(task("a"), {})).notes, (await attempt(task("b"), {})).notes]).toEqual([[], []]);
  expect(keptBranches(project)).toEqual([kept]);
});

test("an earlier attempt's work is kept if the worker resets it away", async () => {
  const { project, base, task, attempt } = await tempWorkspace();
  await attempt(task("a"), { first: "first" });
  await attempt(task("a"), (folder) => folder.git("reset", "-q", "--hard", base));
  expect(project.git("show", `${keptBranches(project)[0]}:first`)).toBe("first");
});

test("amending, squashing and a stash that is popped set nothing aside", async () => {
  const { project, base, task, attempt } = await tempWorkspace();
  const { notes } = await attempt(task("a"), (folder) => {
    folder.write("a", "1");
    folder.commit();
    folder.write("a", "2");
    folder.git("stash", "-q");
    folder.git("stash", "pop", "-q");
    folder.git("commit", "-qa", "--amend", "-m", "again");
    folder.git("reset", "--soft", base);
  });
  expect([notes, keptBranches(project)]).toEqual([[], []]);
});

test("a worker that takes the user's stash is found out", async () => {
  const { project, task, attempt } = await tempWorkspace();
  project.write("README.md", "mine");
  project.git("stash", "-q");
  const { notes } = await attempt(task("a"), (folder) => folder.git("stash", "pop", "-q"));
  project.git(...(/git (stash store \w+)$/.exec(`${notes[0]}`)?.[1] ?? "").split(" "));
  expect(project.git("show", "stash:README.md")).toBe("mine");
});

test("a new file that a merge would write over an ignored one of the user's is named", async () => {
  const { task, attempt } = await tempWorkspace({ ".gitignore": ".env\n", ".env": "mine" });
  const { notes } = await attempt(task("a"), { ".gitignore": "", ".env": "example", other: "x" });
  expect(notes).toEqual([expect.stringContaining("adds .env, which your checkout has")]);
});

test("a worker that commits on a branch of the user's is found out, and one that only looks at it is not", async () => {
  const { project, task, attempt } = await tempWorkspace();
  project.git("branch", "release");
  const { notes } = await attempt(task("a"), (folder) => {
    folder.git("switch", "-q", "release");
    folder.write("a", "a");
    folder.commit();
  });
  expect(notes).toEqual([expect.stringContaining("git reflog release")]);
  expect((await attempt(task("b"), (folder) => folder.git("switch", "-q", "release"))).notes).toEqual([]);
});

test("nothing lands on a run's branch that someone has moved, and the error says how to put it back", async () => {
  const { project, base, task, attempt, queue } = await tempWorkspace();
  const { commit } = await attempt(task("a"), { a: "a" });
  project.git("update-ref", "refs/heads/squad/r", commit);
  await expect(queue.land(base, commit)).rejects.toThrow(`git update-ref refs/heads/squad/r ${base}`);
});

test.for(["files", "reftable"])(
  "changes to what all worktrees share are named once, with refs in %s",
  async (format, { skip }) => {
    const { project, task, attempt } = await tempWorkspace({}, {}, (empty) => {
      if (format === "files") return;
      empty.remove(".git");
      skip(
        spawnSync("git", ["init", "-b", "main", `--ref-format=${format}`, empty.root]).status !== 0,
        "git is too old",
      );
    });
    project.git("config", "user.signingKey", "mine");
    const unmerged = project.git("commit-tree", "-m", "idea", "-p", "HEAD", "HEAD^{tree}").trim();
    project.git("branch", "ideas/packed", unmerged);
    project.git("pack-refs", "--all");
    project.git("branch", "merged");
    const { notes } = await attempt(task("a"), (folder) => {
      folder.git("config", "user.signingKey", "theirs");
      folder.git("config", "branch.main.description", "routine");
      folder.git("branch", "-D", "ideas/packed", "merged");
      project.write(".git/hooks/pre-commit", "exit 1");
    });
    expect(notes).toEqual([
      expect.stringContaining(": user.signingkey (it was mine), .git/hooks/pre-commit."),
      expect.stringContaining(`git branch ideas/packed ${unmerged}`),
    ]);
    expect((await attempt(task("b"), {})).notes).toEqual([]);
  },
);

test.each([
  ["a stash", "git stash -q"],
  ["a commit on another branch", "git switch -qc idea && git commit -qam idea && git checkout -q -"],
])("a worktree is kept if a submodule holds %s", async (_, script) => {
  const [library, local] = [tempProject({ a: "old" }), "protocol.file.allow=always"];
  library.commit();
  const { workspace, task, attempt, warnings } = await tempWorkspace(
    {},
    { setup: `git -c ${local} submodule update --init` },
    (project) => project.git("-c", local, "submodule", "add", "-q", library.root, "sub"),
  );
  const { folder } = await attempt(task("a"), (folder) => {
    folder.write("sub/a", "precious");
    const inner = new TestProject(folder.path("sub"));
    for (const command of script.split(" && ")) inner.git(...command.split(" ").slice(1));
  });
  await workspace.close();
  expect([folder.has("sub/a"), warnings]).toEqual([true, [expect.stringContaining("on no branch: sub")]]);
});

test.each(["sub/a", "sub/new", "sub/built"])(
  "a write to %s is noticed, though setup has changed that submodule",
  async (path) => {
    const [library, local] = [tempProject({ a: "old" }), "protocol.file.allow=always"];
    library.commit();
    const { workspace, task, attempt, warnings } = await tempWorkspace(
      {},
      { setup: `git -c ${local} submodule update --init && echo made > sub/built` },
      (project) => project.git("-c", local, "submodule", "add", "-q", library.root, "sub"),
    );
    expect((await attempt(task("a"), {})).wrote).toBe(false);
    const { folder } = await attempt(task("b"), { [path]: "precious" });
    await workspace.close();
    expect([folder.has(path), warnings]).toEqual([true, [expect.stringContaining("on no branch: sub")]]);
  },
);

test("what a worker writes and a submodule ignores is copied, and what setup wrote there is not", async () => {
  const local = "protocol.file.allow=always";
  const [library, inner] = [tempProject({ ".gitignore": "*.env\ndata/\n" }), tempProject({ ".gitignore": "*.key\n" })];
  inner.commit();
  library.git("-c", local, "submodule", "add", "-q", inner.root, "inner");
  library.commit();
  const { workspace, task, attempt, kept, warnings } = await tempWorkspace(
    {},
    { setup: `git -c ${local} submodule update --init --recursive && echo made > sub/setup.env` },
    (project) => project.git("-c", local, "submodule", "add", "-q", library.root, "sub"),
  );
  const written = { "sub/data/rows": "rows", "sub/inner/a.key": "key", "sub/my.env": "mine" };
  const { ignored, obstacle } = await attempt(task("a", ["sub/my.env"]), written);
  expect([ignored, obstacle]).toEqual([["sub/my.env"], null]);
  const next = await attempt(task("b"), {});
  expect([next.wrote, next.folder.has("sub/my.env"), next.folder.has("sub/setup.env")]).toEqual([false, false, true]);
  expect([await workspace.close(), warnings]).toEqual([true, []]);
  expect(Object.keys(kept.snapshot("a.ignored")).sort()).toEqual(
    Object.keys(written).map((path) => `a.ignored/${path}`),
  );
  for (const [path, text] of Object.entries(written)) expect(kept.read(`a.ignored/${path}`)).toBe(text);
});

test("a run's branch that someone has moved is named at the end, though nothing tried to land", async () => {
  const { project, base, task, attempt, workspace, warnings } = await tempWorkspace();
  project.git("update-ref", "refs/heads/squad/r", (await attempt(task("a"), { a: "a" })).commit);
  await workspace.close();
  expect(warnings).toEqual([expect.stringContaining(`git update-ref refs/heads/squad/r ${base}`)]);
});
