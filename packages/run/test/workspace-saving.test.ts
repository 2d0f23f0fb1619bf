import {
  chmodSync,
  cpSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { expect, test } from "vitest";
import { TestProject } from "#testing";
import { readWorkingDiff } from "../src/workspace/index.ts";
import { reopen, tempWorkspace } from "./temp-workspace.ts";

test("ignored files are copied, named if declared, and found again by a later attempt", async () => {
  const { task, attempt, kept } = await tempWorkspace({ ".gitignore": "lib/\n*.log\n" });
  const api = task("a", ["web/lib/**"]);
  const first = await attempt(api, { "web/lib/api.ts": "precious", "notes.log": "log" });
  expect(first).toMatchObject({ changed: [], wrote: true, ignored: ["web/lib/api.ts"] });
  expect([kept.read("a.ignored/web/lib/api.ts"), kept.read("a.ignored/notes.log")]).toEqual(["precious", "log"]);
  expect((await attempt(task("b"), {})).folder.has("web")).toBe(false);
  const second = await attempt(api, { ".gitignore": "*.log\n" }, { agent: "bo" });
  expect(second).toMatchObject({ changed: [".gitignore", "web/lib/api.ts"], ignored: [] });
});

test("sources are copied before the limit is used up, and those past it outlive the worktree", async () => {
  const { project, workspace, task, attempt, kept } = await tempWorkspace({ ".gitignore": "node_modules\n*.bin\n" });
  const { notes } = await attempt(task("a"), (folder) => {
    for (const [path, size] of Object.entries({ "node_modules/x": 20e6, "source.bin": 31e6, "huge.bin": 51e6 })) {
      folder.write(path, "");
      truncateSync(folder.path(path), size);
    }
  });
  expect(["node_modules/x", "source.bin", "huge.bin"].map((path) => kept.has(`a.ignored/${path}`))).toEqual([
    false,
    true,
    false,
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/huge\.bin.*kept in .*r--a\.ignored$/),
    expect.stringContaining("ignores some of node_modules, and there is no copy"),
  ]);
  await workspace.close();
  expect(statSync(project.path("../trees/r--a.ignored/huge.bin")).size).toBe(51e6);
});

test.runIf(process.platform === "linux")("ignored files whose names are not UTF-8 are copied", async () => {
  const { task, attempt, kept } = await tempWorkspace({ ".gitignore": "lib\n" });
  const named = (folder: string, letter: string) =>
    Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(`caf${letter}`, "latin1")]);
  await attempt(task("a"), (folder) => {
    folder.write("lib/plain", "");
    for (const letter of "éè") writeFileSync(named(folder.path("lib"), letter), letter);
  });
  for (const letter of "éè") expect(readFileSync(named(kept.path("a.ignored/lib"), letter), "utf8")).toBe(letter);
});

test("a link that leads out is in no commit, even one of the worker's own", async () => {
  const { project, task, attempt } = await tempWorkspace();
  const { changed, notes, commit } = await attempt(task("a"), (folder) => {
    symlinkSync(project.root, folder.path("absolute"));
    symlinkSync("../elsewhere", folder.path("upward"));
    symlinkSync("README.md", folder.path("inner"));
    folder.commit();
  });
  expect([changed, notes.length]).toEqual([["inner"], 2]);
  expect(project.git("log", "--format=%s", commit, "--", "absolute", "upward")).toBe("");
  expect((await attempt(task("b"), {})).folder.has("absolute")).toBe(false);
  expect(project.has("README.md")).toBe(true);
});

test("what is refused is put back, with a copy", async () => {
  const { workspace, task, attempt, kept } = await tempWorkspace({ edited: "old", deleted: "old" });
  const { folder } = await attempt(task("a"), (folder) => {
    folder.writeAll({ own: "own", edited: "new", "deep/added": "new" });
    folder.remove("deleted");
  });
  expect((await workspace.agent("ada").putBack(["edited", "deleted", "deep/added"])).changed).toEqual(["own"]);
  expect([folder.read("edited"), folder.read("deleted"), folder.has("deep")]).toEqual(["old", "old", false]);
  expect([kept.read("a.refused/edited"), kept.read("a.refused/deep/added")]).toEqual(["new", "new"]);
  expect(await attempt(task("a"), {})).toMatchObject({ changed: ["own"], wrote: false });
});

test("a worker's tick of its own box is dropped, and its decisions wait for the merge", async () => {
  const { workspace, base, task, kept } = await tempWorkspace({ list: "[ ]" });
  const worktree = workspace.agent("ada");
  await worktree.begin(task("a"), [base]);
  new TestProject(worktree.folder).writeAll({ list: "[x]", ".squad/decisions/inbox/note.md": "why" });
  const saved = await worktree.save({
    message: "a",
    ownBox: (before) => [{ path: "list", bytes: before("list") ?? Buffer.of() }],
  });
  expect([saved.changed, kept.read("a.decisions/note.md")]).toEqual([[], "why"]);
});

test("files that git was told to overlook are saved, and odd names too", async () => {
  const { task, attempt } = await tempWorkspace({ one: "1", two: "2", three: "3" });
  const { changed } = await attempt(task("a"), (folder) => {
    folder.git("update-index", "--assume-unchanged", "one");
    folder.git("update-index", "--skip-worktree", "two", "three");
    folder.writeAll({ one: "new", two: "new", ":(x) *\n": "odd" });
    folder.remove("three");
    if (process.platform === "linux")
      writeFileSync(Buffer.concat([Buffer.from(folder.path("z")), Buffer.of(0xe9)]), "x");
  });
  expect(changed).toEqual([":(x) *\n", "one", "two", ...(process.platform === "linux" ? ["z\uFFFD"] : [])]);
  expect((await attempt(task("b"), {})).folder.read("three")).toBe("3");
});

test.each<[string, (folder: TestProject) => void]>([
  ["deleted", (folder) => rmSync(folder.root, { recursive: true })],
  [
    "emptied",
    (folder) => {
      for (const path of ["README.md", "one", "two"]) folder.remove(path);
      folder.write("new", "new");
    },
  ],
  [
    "deleted and made again",
    (folder) => {
      rmSync(folder.root, { recursive: true });
      folder.write("new", "new");
    },
  ],
])("a worktree that is %s is an error, and the next attempt gets a new one", async (_, vanish) => {
  const { project, task, attempt } = await tempWorkspace({ one: "1", two: "2" });
  await expect(attempt(task("a"), vanish)).rejects.toMatchObject({ code: "worktree-vanished" });
  expect(project.git("diff", "main", "squad/r--a")).toBe("");
  expect((await attempt(task("a"), { a: "a" })).changed).toContain("a");
});

test("a worktree that holds a repository is kept, unless the worker mends that", async () => {
  const { workspace, task, attempt, warnings } = await tempWorkspace();
  const clone = (folder: TestProject) => {
    folder.write("inner/file", "work");
    folder.git("init", "-q", "inner");
  };
  expect((await attempt(task("a"), clone)).obstacle).toMatchObject({ kind: "nested-repository", files: ["inner"] });
  expect(await attempt(task("a"), (folder) => folder.remove("inner/.git"))).toMatchObject({
    obstacle: null,
    changed: ["inner/file"],
  });
  const { folder } = await attempt(task("b"), clone);
  expect((await attempt(task("c"), { c: "c" })).changed).toEqual(["c"]);
  expect([await workspace.close(), folder.read("inner/file")]).toEqual([false, "work"]);
  expect(warnings).toEqual([expect.stringContaining(`${folder.root} is kept`)]);
});

test("what is written after a save is committed if the task goes on, and else copied", async () => {
  const { task, attempt, kept, warnings } = await tempWorkspace();
  (await attempt(task("a"), { a: "a" })).folder.write("by-hand", "1");
  const again = await attempt(task("a"), {});
  expect(again.changed).toEqual(["a", "by-hand"]);
  again.folder.write("later", "2");
  expect((await attempt(task("b"), {})).changed).toEqual([]);
  expect([kept.read("a.late/later"), warnings.length]).toEqual(["2", 1]);
});

test("a snapshot holds the work so far, and disturbs nothing", async () => {
  const { workspace, task, attempt, filesOf, project, base, repository, kept } = await tempWorkspace(
    { gone: "" },
    { setup: "echo 1 > made" },
  );
  const { changed } = await attempt(task("a"), async (folder) => {
    expect(await workspace.agent("ada").snapshot()).toBeNull();
    folder.write("half", "half");
    folder.remove("gone");
    symlinkSync(project.root, folder.path("outward"));
    const status = folder.git("status", "--porcelain");
    expect(await readWorkingDiff(repository, kept.root, "a")).toMatch(/^\+half$/m);
    expect(filesOf(`${await workspace.agent("ada").snapshot()}`)).toEqual(["README.md", "half"]);
    expect([folder.git("status", "--porcelain"), folder.git("rev-parse", "HEAD").trim()]).toEqual([status, base]);
  });
  expect(changed).toEqual(["gone", "half"]);
});

test("a change to the user's checkout is noted", async () => {
  const { project, task, attempt } = await tempWorkspace();
  project.write("README.md", "edited before");
  expect((await attempt(task("a"), { a: "a" })).notes).toEqual([]);
  expect((await attempt(task("b"), () => project.write("README.md", "edited meanwhile"))).notes[0]).toMatch(
    /checkout.*README/,
  );
  expect((await attempt(task("c"), () => project.commit())).notes[0]).toContain("another commit");
});

test("a killed run's work is saved after the repository has been moved, but not by a copy of it", async () => {
  const { project, workspace, base, task } = await tempWorkspace({}, { setup: "echo made > made" });
  await workspace.agent("ada").begin(task("a"), [base]);
  const folder = new TestProject(workspace.agent("ada").folder);
  folder.write("half", "half");
  cpSync(project.root, project.path("../copy"), { recursive: true });
  const copy = await reopen(new TestProject(project.path("../copy")), {}, { recovering: true });
  expect([folder.has("half"), copy.filesOf("squad/r--a")]).toEqual([true, ["README.md"]]);
  renameSync(project.root, project.path("../moved"));
  const moved = await reopen(new TestProject(project.path("../moved")), {}, { recovering: true });
  expect([moved.filesOf("squad/r--a"), moved.warnings, folder.has("")]).toEqual([["README.md", "half"], [], false]);
});

test("a run whose repository is moved away does not end as tidy, and its work is saved at the new place", async () => {
  const { project, workspace, task, tip } = await tempWorkspace();
  const worktree = workspace.agent("ada");
  await worktree.begin(task("a"), [tip()]);
  new TestProject(worktree.folder).write("half", "half");
  renameSync(project.root, project.path("../moved"));
  expect(await workspace.close()).toBe(false);
  const moved = await reopen(new TestProject(project.path("../moved")), {}, { recovering: true });
  expect([moved.filesOf("squad/r--a"), moved.warnings]).toEqual([["README.md", "half"], []]);
});

test("a save that is killed when HEAD has moved, and the branch has not, is finished by the next run", async () => {
  const { project, workspace, base, task } = await tempWorkspace();
  const worktree = workspace.agent("ada");
  await worktree.begin(task("a"), [base]);
  const folder = new TestProject(worktree.folder);
  folder.write("half", "half");
  folder.git("checkout", "-q", "--detach");
  folder.git("add", "half");
  folder.git(
    "update-ref",
    "HEAD",
    folder.git("commit-tree", folder.git("write-tree").trim(), "-p", base, "-m", "Do a").trim(),
  );
  project.write(".git/refs/heads/squad/r--a.lock", "");
  const next = await reopen(project, {}, { recovering: true });
  expect([next.filesOf("squad/r--a"), next.warnings]).toEqual([["README.md", "half"], []]);
});

test("a killed run of the first release is saved", async () => {
  const { project, workspace, base, task, filesOf } = await tempWorkspace({ ".gitignore": "old/\n" });
  await workspace.close();
  project.git("worktree", "add", "-q", "-b", "squad/r--a", "old/r--a");
  project.git("worktree", "add", "-q", "--no-checkout", "old/r--hold", "squad/r");
  project.write("old/r--a/half", "half");
  await workspace.recover({
    branch: "squad/r",
    base,
    own: [project.path("old/r--hold"), project.path("old/r--merge")],
    tasks: [{ task: task("a"), worktree: project.path("old/r--a"), state: "working" }],
  });
  expect(filesOf("squad/r--a")).toContain("half");
  expect(project.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("a folder that is replaced by an outward link is not deleted, and neither is the link's target", async () => {
  const { project, task, attempt, warnings } = await tempWorkspace({ "vendor/lib": "lib" });
  const { changed } = await attempt(task("a"), (folder) => {
    folder.remove("vendor");
    symlinkSync(project.path("vendor"), folder.path("vendor"));
  });
  const { folder } = await attempt(task("b"), { "vendor/lib": "changed" });
  expect([changed, folder.read("vendor/lib"), project.read("vendor/lib"), warnings]).toEqual([
    [],
    "changed",
    "lib",
    [],
  ]);
});

test("what lies in a closed or read-only folder is saved, and is no part of the next task", async () => {
  const { task, attempt } = await tempWorkspace();
  const { changed } = await attempt(task("a"), (folder) => {
    folder.writeAll({ "closed/a": "a", "fixed/b": "b" });
    chmodSync(folder.path("closed"), 0);
    chmodSync(folder.path("fixed"), 0o555);
  });
  expect([changed, (await attempt(task("b"), {})).changed]).toEqual([["closed/a", "fixed/b"], []]);
});

test("what is written in a submodule is an obstacle, also where there is no .gitmodules", async () => {
  const { task, attempt } = await tempWorkspace({}, {}, (project) => {
    project.git("init", "-q", "sub");
    new TestProject(project.path("sub")).commit();
  });
  expect((await attempt(task("a", ["sub/x"]), { "sub/x": "x" })).obstacle).toMatchObject({
    kind: "submodule",
    files: ["sub"],
  });
});

test("a link that leads out by way of other links is not committed, and one that stays inside is", async () => {
  const { task, attempt } = await tempWorkspace({ "deep/er/file": "" }, {}, (project) => {
    symlinkSync(project.root, project.path("tracked"));
  });
  const inside = { here: ".", "deep/top": "..", down: "deep/er", back: "down/../..", loop: "loop", missing: "no/such" };
  const outward = { chained: "up", through: "tracked/README.md", up: "here/..", "deep/above": "top/../missing" };
  const { changed, notes } = await attempt(task("a"), (folder) => {
    for (const [path, target] of Object.entries({ ...inside, ...outward })) symlinkSync(target, folder.path(path));
  });
  expect(changed).toEqual(Object.keys(inside).sort());
  expect(notes.map((note) => /^The link (\S+) is not committed/.exec(note)?.[1])).toEqual(Object.keys(outward).sort());
});

test("a file that is hidden from git after a save is still seen, and so is a new folder that is made read-only", async () => {
  const { task, attempt, kept } = await tempWorkspace();
  const first = await attempt(task("a"), { "new/a": "a" });
  chmodSync(first.folder.path("new"), 0o555);
  const { folder, changed } = await attempt(task("b"), { b: "b" });
  folder.git("update-index", "--assume-unchanged", "README.md");
  folder.write("README.md", "late");
  await attempt(task("c"), {});
  expect([changed, kept.read("b.late/README.md")]).toEqual([["b"], "late"]);
});

test("a cherry-pick that a worker leaves open is saved, and is over for the next attempt", async () => {
  const { task, attempt } = await tempWorkspace();
  const other = await attempt(task("other"), { "README.md": "other\n" });
  const { obstacle, changed } = await attempt(task("a"), (folder) => {
    folder.write("README.md", "mine\n");
    folder.commit();
    expect(() => folder.git("cherry-pick", other.commit)).toThrow();
    folder.write("README.md", "both\n");
  });
  expect([obstacle, changed]).toEqual([null, ["README.md"]]);
  await attempt(task("a"), (folder) => {
    expect(folder.read("README.md")).toBe("both\n");
    expect(() => folder.git("rev-parse", "--verify", "CHERRY_PICK_HEAD")).toThrow();
  });
});
