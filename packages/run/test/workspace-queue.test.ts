import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { readDiff } from "../src/workspace/index.ts";
import { tempWorkspace } from "./temp-workspace.ts";

test("a batch is one merge commit for each task, and verify sees all of it on top of the tip", async () => {
  const { project, workspace, queue, base, task, attempt, filesOf, repository, warnings } = await tempWorkspace({
    list: "",
  });
  const [a, b] = await Promise.all([
    attempt(task("a"), { a: "a\n" }),
    attempt(task("b"), { b: "b\n" }, { agent: "Bo B" }),
  ]);
  const entries = Object.entries({ a, b }).map(([id, { commit }]) => ({ task: id, commit, message: id }));
  const { merged } = await queue.stack(
    base,
    entries.map((entry) => ({
      ...entry,
      edit: (files) => files.rewrite((read) => [{ path: "list", bytes: Buffer.from(read("list") + entry.task) }]),
    })),
  );
  const top = merged[1]?.commit as string;
  const command =
    'test "$(git rev-parse HEAD^)" = "$SQUAD_BASE" && cat a b list && echo " $SQUAD_TASK_IDS $SQUAD_RUN"; exit 3';
  expect(await queue.verify({ tip: base, commit: top, tasks: ["a", "b"], command })).toEqual({
    step: "verify",
    cause: "exited with status 3.",
    output: "a\nb\nab a b r\n",
  });
  await queue.land(base, top);
  await expect(queue.land(base, a.commit)).rejects.toThrow();
  expect(project.git("log", "--first-parent", "--format=%s", "main..squad/r")).toBe("b\na\n");
  expect(filesOf("squad/r")).toEqual(["README.md", "a", "b", "list"]);
  expect(await readDiff(repository, b.base, b.commit)).toMatch(/^diff --git a\/b b\/b\n.*\n\+b\n$/s);
  await workspace.retire([task("a")], top);
  expect(await workspace.close()).toBe(true);
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main\nsquad/r\nsquad/r--b\n");
  expect([project.git("worktree", "list").trim().split("\n").length, warnings]).toEqual([1, []]);
});

test("work ahead counts only its own changes, and gets the mend of what it builds on", async () => {
  const { task, attempt, land, tip, project } = await tempWorkspace();
  const first = await attempt(task("a"), { a: "broken\n" });
  await land("other", (await attempt(task("other"), { other: "x" })).commit);
  const ahead = await attempt(task("b"), { b: "b" }, { onto: [tip(), first.commit] });
  expect(ahead.changed).toEqual(["b"]);
  const mended = await attempt(task("a"), { a: "mended\n" }, { agent: "bo" });
  expect([mended.changed, mended.began]).toMatchObject([["a"], { continues: true, conflicts: [] }]);
  expect([await land("a", mended.commit), await land("b", ahead.commit)]).toEqual([[], []]);
  expect(project.git("show", "squad/r:a", "squad/r:b")).toBe("mended\nb");
});

test("a task that conflicts is left out of the stack, and so is one that builds on it", async () => {
  const { workspace, queue, base, task, attempt, filesOf } = await tempWorkspace();
  const a = await attempt(task("a"), { same: "a\n" });
  const b = await attempt(task("b"), { same: "b\n" });
  const c = await attempt(task("c"), { c: "c" }, { onto: [base, b.commit] });
  const d = await attempt(task("d"), { d: "d" });
  const { merged, conflicts } = await queue.stack(
    base,
    Object.entries({ a, b, c, d }).map(([id, { commit }]) => ({ task: id, commit, message: id })),
  );
  expect(conflicts).toEqual([
    { task: "b", files: ["same"], after: null },
    { task: "c", files: [], after: "b" },
  ]);
  expect(filesOf(merged[1]?.commit as string)).toEqual(["README.md", "d", "same"]);
  expect(await workspace.agent("ada").begin(task("e"), [base, a.commit, b.commit])).toEqual({
    kind: "bases-conflict",
    files: ["same"],
  });
  expect((await attempt(task("f"), { f: "f" })).changed).toEqual(["f"]);
});

test("markers are an obstacle until they are gone", async () => {
  const { task, attempt, land } = await tempWorkspace();
  await attempt(task("b"), { same: "b\n" });
  await land("a", (await attempt(task("a"), { same: "a\n" })).commit);
  expect(await attempt(task("b"), {})).toMatchObject({
    began: { conflicts: ["same"], unmarked: [] },
    obstacle: { kind: "markers", files: ["same"] },
    wrote: false,
  });
  const resolved = await attempt(task("b"), { same: "a\nb\n" });
  expect([resolved.obstacle, await land("b", resolved.commit)]).toEqual([null, []]);
});

test.each([
  ["a binary file", { same: "\0theirs" }],
  ["a deleted file", null],
])("a conflict in %s stays open, in any worktree, until the file is written", async (_, theirs) => {
  const { task, attempt, land } = await tempWorkspace({ same: "\0" });
  await attempt(task("b"), { same: "\0mine" });
  await land("a", (await attempt(task("a"), theirs ?? ((folder) => folder.remove("same")))).commit);
  const open = { began: { unmarked: ["same"] }, obstacle: { kind: "unmarked", files: ["same"] } };
  expect(await attempt(task("b"), (folder) => folder.git("add", "-A"))).toMatchObject(open);
  await land("c", (await attempt(task("c"), { c: "c" })).commit);
  expect(await attempt(task("b"), { b: "b" }, { agent: "bo" })).toMatchObject(open);
  expect((await attempt(task("b"), { same: "\0mine" }, { agent: "bo" })).obstacle).toBeNull();
});

test("a merge that the worker abandons takes nothing of the run's away", async () => {
  const { task, attempt, land } = await tempWorkspace();
  await attempt(task("b"), { same: "b\n" });
  await land("a", (await attempt(task("a"), { same: "a\n", a: "a" })).commit);
  const abandoned = await attempt(task("b"), (folder) => folder.git("merge", "--abort"));
  expect(abandoned.changed).toEqual(["same"]);
  expect(await land("b", abandoned.commit)).toMatchObject([{ files: ["same"] }]);
});

test("every commit that lands is signed, and saving does not need the key", async () => {
  const { project, workspace, task, attempt, land } = await tempWorkspace({}, {}, (project) => {
    const signature = "-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n";
    project.write(
      "../gpg",
      `#!/bin/sh\ncat >/dev/null; test -e "$0.locked" && exit 2\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`,
    );
    chmodSync(project.path("../gpg"), 0o755);
    project.git("config", "gpg.program", project.path("../gpg"));
    project.git("config", "commit.gpgsign", "yes");
  });
  project.write("../gpg.locked", "");
  const saved = await attempt(task("a"), (folder) => {
    folder.write("a", "a");
    folder.git("add", "a");
    folder.git("commit", "--no-gpg-sign", "--author=Someone <some@example.com>", "-m", "Their own");
    folder.write("b", "b");
  });
  await expect(workspace.deliver(task("a"), saved.commit)).rejects.toMatchObject({ code: "signing-failed" });
  project.remove("../gpg.locked");
  await land("a", await workspace.deliver(task("a"), saved.commit));
  expect(project.git("log", "--format=raw", "main..squad/r").match(/^gpgsig/gm)).toHaveLength(3);
  expect(project.git("log", "-1", "--format=%an %s", "squad/r^2^")).toBe("Someone Their own\n");
});

test("a tick is not written through a link", async () => {
  const { project, queue, base, task, attempt } = await tempWorkspace({}, {}, (project) => {
    project.write("../outside/list", "mine");
    symlinkSync(project.path("../outside"), project.path("linked"));
  });
  const { commit } = await attempt(task("a"), { a: "a" });
  await queue.stack(base, [
    {
      task: "a",
      commit,
      message: "a",
      edit: (files) => files.rewrite(() => [{ path: "linked/list", bytes: Buffer.from("x") }]),
    },
  ]);
  expect(project.read("../outside/list")).toBe("mine");
});

test("a filter finds its keys where git-crypt keeps them", async () => {
  const filter = 'test -f "$(git rev-parse --git-dir)/git-crypt/keys/default" && tr a-z n-za-m';
  const { project, task, attempt } = await tempWorkspace(
    { ".gitattributes": "secret filter=crypt\n", secret: "hush" },
    {},
    (project) => {
      project.write(".git/git-crypt/keys/default", "key");
      for (const [name, value] of Object.entries({ smudge: filter, clean: filter, required: "true" }))
        project.git("config", `filter.crypt.${name}`, value);
    },
  );
  const { commit } = await attempt(task("a"), (folder) => folder.write("secret", `${folder.read("secret")} more`));
  expect(project.git("show", `${commit}:secret`)).toBe("uhfu zber");
});

const lines = (first: string, last: string) => `${first}\n2\n3\n4\n${last}\n`;

test.each([
  ["merge=ours", "merge.ours.driver", "true"],
  ["merge=theirs", "merge.theirs.driver", "cp %B %A"],
  ["", "pull.twohead", "ours"],
])("no change is dropped by a merge, with %j and %s", async (attribute, key, value) => {
  const files = { ".gitattributes": `* ${attribute}\n`, text: lines("1", "5"), binary: "\0" };
  const { project, task, attempt, land } = await tempWorkspace(files, {}, (fresh) => fresh.git("config", key, value));
  const a = await attempt(task("a"), { text: lines("a", "5"), binary: "\0a" });
  const b = await attempt(task("b"), { text: lines("1", "b"), b: "b" });
  const c = await attempt(task("c"), { text: lines("c", "5"), binary: "\0c" });
  expect([await land("a", a.commit), await land("b", b.commit)]).toEqual([[], []]);
  expect(project.git("show", "squad/r:text", "squad/r:b")).toBe(`${lines("a", "b")}b`);
  expect(await land("c", c.commit)).toEqual([{ task: "c", files: ["binary", "text"], after: null }]);
  const again = await attempt(task("c"), {});
  expect(again.began).toMatchObject({ conflicts: ["binary", "text"], unmarked: ["binary"] });
  expect(again.folder.read("text")).toMatch(/^<{7} HEAD\nc\n={7}\na\n>{7} /);
});

test("a merge driver that takes in both sides is used", async () => {
  const { project, task, attempt, land } = await tempWorkspace({ ".gitattributes": "list merge=sorted\n", list: "" });
  project.git("config", "merge.sorted.driver", "sort -u -o %A %A %B");
  const [b, a] = [await attempt(task("b"), { list: "b\n" }), await attempt(task("a"), { list: "a\n" })];
  expect([await land("b", b.commit), await land("a", a.commit)]).toEqual([[], []]);
  expect(project.git("show", "squad/r:list")).toBe("a\nb\n");
});

test("a merge driver drops no change to a file whose mode has changed too", async () => {
  const files = { ".gitattributes": "script merge=ours\n", script: lines("1", "5") };
  const { project, task, attempt, land } = await tempWorkspace(files);
  project.git("config", "merge.ours.driver", "exit 0 # keep ours");
  const a = await attempt(task("a"), { script: lines("a", "5") });
  const b = await attempt(task("b"), (folder) => {
    folder.write("script", lines("1", "b"));
    chmodSync(folder.path("script"), 0o755);
  });
  expect([await land("a", a.commit), await land("b", b.commit)]).toEqual([[], []]);
  expect(project.git("show", "squad/r:script")).toBe(lines("a", "b"));
});

test("a merge driver keeps its files when another file is renamed, or settled for one side", async () => {
  const attributes = "lock merge=sorted\nlog merge=union\nnew merge=theirs\n";
  const files = { ".gitattributes": attributes, lock: "", log: "", old: lines("the first line", "5") };
  const { project, task, attempt, land } = await tempWorkspace(files);
  project.git("config", "merge.sorted.driver", "sort -u -o %A %A %B");
  project.git("config", "merge.theirs.driver", "mv %B %A");
  const a = await attempt(task("a"), { lock: "z\n", log: "a\n", old: lines("a", "5") });
  const b = await attempt(task("b"), (folder) => {
    rmSync(folder.path("old"));
    folder.write("new", lines("the first line", "b"));
    for (const file of ["lock", "log"]) folder.write(file, "b\n");
  });
  expect([await land("a", a.commit), await land("b", b.commit)]).toEqual([[], []]);
  expect(project.git("show", "squad/r:lock", "squad/r:log", "squad/r:new")).toBe(`b\nz\na\nb\n${lines("a", "b")}`);
});

test("of tasks that are retired together, one with more than was merged keeps its branch", async () => {
  const { project, workspace, task, attempt, land, tip, warnings } = await tempWorkspace();
  for (const id of ["a", "b", "c"]) await land(id, (await attempt(task(id), { [id]: id })).commit);
  await attempt(task("b"), { b: "more" });
  await workspace.retire([task("a"), task("b"), task("c"), task("never-begun")], tip());
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main\nsquad/r\nsquad/r--b\n");
  expect(warnings).toEqual([expect.stringContaining("More was written for b")]);
});
