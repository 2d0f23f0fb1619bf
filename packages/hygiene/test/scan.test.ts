import { mkdirSync, renameSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { prose, spec, TestProject, tempProject } from "#testing";
import { createMemorySpecStore, openSpecs } from "../src/index.ts";
import { readSized } from "../src/scan/read-sized.ts";
import { paths, specsOf, task } from "./support.ts";

const listed = async (project, options = {}) => (await (await specsOf(project, options)).list()).specs;

test("what is a spec", async () => {
  const specs = [
    "docs/plans/b.MD",
    "specs/.hidden/c.md",
    "specs/a.markdown",
    "specs/ignored.md",
    "specs/line\nbreak é [1] *.md",
  ];
  const others = ["specs/.progress.md", "specs/a.txt", "specs/node_modules/x/a.md", "specs/other/a.md", "notes/a.md"];
  const project = tempProject(Object.fromEntries([...specs, ...others].map((path) => [path, spec(path)])));
  project.write(".gitignore", "ignored.md\n");
  project.git("init", "-q", "specs/other");
  symlinkSync("a.markdown", project.path("specs/link.md"));
  symlinkSync("../notes", project.path("specs/notes"));
  expect(paths(await listed(project))).toEqual(specs);
  expect(paths(await listed(project, { roots: ["n*"] }))).toEqual(["notes/a.md"]);
  expect(paths(await listed(project, { roots: ["notes"], paths: ["docs"] }))).toEqual(["docs/plans/b.MD"]);
});

test("titles, and the names that stand in for them", async () => {
  const project = tempProject({
    "specs/1.md": "---\ntitle: From front matter\narchived: 2026-01-05\n---\n# Heading\n",
    "specs/2.md": "```sh\n# install deps\n```\n\nUnderlined\n===\n",
    "specs/3 untitled.md": "```sh\n# install deps\n```\n",
    "specs/4-bundle/plan.md": "text\n",
    "specs/4-bundle/spec.md": `# ${"é".repeat(250)}\n`,
    "specs/5-auth/spec.md": "text\n",
  });
  const rows = await listed(project);
  expect(rows.map(({ title }) => title)).toEqual([
    "From front matter",
    "Underlined",
    "3 untitled",
    "4-bundle",
    "é".repeat(250),
    "5-auth",
  ]);
  expect(rows.map(({ lifecycle }) => lifecycle).slice(0, 2)).toEqual(["completed", "active"]);
});

test("each git status", async () => {
  const project = tempProject({ "specs/edited.md": "1", "specs/same.md": "2", ".gitignore": "/specs/ignored.md" });
  project.commit();
  project.writeAll({ "specs/edited.md": "3", "specs/ignored.md": "4", "specs/new/file.md": "5" });
  expect((await listed(project)).map(({ gitStatus }) => gitStatus)).toEqual([
    "modified",
    "ignored",
    "untracked",
    "tracked",
  ]);
});

test("a scan counts what changed, and stores an event only for an edit", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/b.md": spec(2), "specs/c.md": spec(3) });
  const store = createMemorySpecStore();
  const specs = await specsOf(project, { store });
  expect(await specs.scan()).toEqual({ scanned: 3, added: 3, updated: 0, unchanged: 0, missing: 0, purged: 0 });
  const { mtime } = statSync(project.path("specs/a.md"));
  project.write("specs/a.md", spec(1).replace("Spec", "SPEC"));
  utimesSync(project.path("specs/a.md"), mtime, mtime);
  project.remove("specs/c.md");
  expect(await specs.scan({ keepMissing: true })).toEqual({
    scanned: 2,
    added: 0,
    updated: 1,
    unchanged: 1,
    missing: 1,
    purged: 0,
  });
  expect(paths(await store.events())).toEqual(["specs/a.md"]);
  expect((await specs.list({ includeMissing: true })).specs.map(({ missing }) => missing)).toEqual([
    false,
    false,
    true,
  ]);
  expect(paths((await specs.stale()).buckets.fresh)).toEqual(["specs/a.md", "specs/b.md"]);
  project.remove("specs/a.md");
  expect(await specs.scan()).toMatchObject({ missing: 2, purged: 2 });
  expect(await store.events()).toEqual([]);
});

test("a moved spec keeps its history", async () => {
  const project = tempProject({ "specs/a/x.md": spec(1) }, { git: false });
  const specs = await specsOf(project);
  await specs.scan();
  project.write("specs/a/x.md", spec(2));
  await specs.scan();
  renameSync(project.path("specs/a"), project.path("specs/b"));
  expect(await specs.scan()).toMatchObject({ added: 0, updated: 1, purged: 0 });
  expect((await specs.volatility()).specs).toEqual([{ path: "specs/b/x.md", changes: 1, openTasks: 0, level: "low" }]);
});

test("a scan purges only under the paths that it scanned", async () => {
  const project = tempProject({ "specs/a/x.md": spec(1), "specs/ab/y.md": spec(2) });
  mkdirSync(project.path("specs/empty"));
  const store = createMemorySpecStore();
  await (await specsOf(project, { store })).scan();
  project.remove("specs/ab/y.md");
  for (const path of ["specs/a", "specs/empty"]) {
    expect(await (await specsOf(project, { store, paths: [path] })).scan()).toMatchObject({ missing: 0, purged: 0 });
  }
  expect(await store.records()).toHaveLength(2);
});

test("a root that becomes a symlink loses no history", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "rfcs/b.md": spec(2) });
  const store = createMemorySpecStore();
  const specs = await specsOf(project, { store });
  await specs.scan();
  renameSync(project.path("specs"), project.path("real"));
  symlinkSync("real", project.path("specs"));
  renameSync(project.path("rfcs"), project.path("../outside"));
  symlinkSync("../outside", project.path("rfcs"));
  expect(await specs.scan()).toMatchObject({ scanned: 1, added: 0, purged: 0 });
  expect(paths(await store.records()).sort()).toEqual(["real/a.md", "rfcs/b.md"]);
  expect(specs.warnings).toEqual([expect.stringContaining("rfcs is left out")]);
  expect((await specs.list({ links: [task("t", { spec: "specs/a.md" })] })).specs[0].linkedTasks).toEqual(["t"]);
});

test("a spec over 10 MB is skipped by name", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/huge.md": "" });
  truncateSync(project.path("specs/huge.md"), 10 * 1024 * 1024 + 1);
  const specs = await specsOf(project);
  expect(paths((await specs.list()).specs)).toEqual(["specs/a.md"]);
  expect(specs.warnings).toEqual(["specs/huge.md is over 10 MB, so it is skipped."]);
});

test.each([
  [{}, "no-specs-folder"],
  [{ paths: [".."] }, "bad-path"],
  [{ paths: ["nowhere"] }, "bad-path"],
  [{ paths: ["a.txt"] }, "bad-path"],
  [{ paths: [".git"] }, "bad-path"],
  [{ roots: ["../x"] }, "bad-path"],
  [{ threshold: 0 }, "bad-threshold"],
  [{ protect: "*.md" }, "bad-option"],
])("%j is refused as %s", async (options, code) => {
  await expect(listed(tempProject({ "a.txt": "" }), options)).rejects.toMatchObject({ code });
});

test("ages and volatility come from git, so a clone and a worktree agree with the original", async () => {
  const project = tempProject({
    "specs/old.md": spec(1),
    "specs/was.md": spec(2),
    "specs/b/spec.md": "1",
    "specs/b/plan.md": "2",
  });
  project.commit(100);
  for (const daysAgo of [40, 20, 10, 9]) {
    project.write("specs/was.md", spec(2) + prose(daysAgo, 10));
    project.commit(daysAgo);
  }
  project.git("mv", "specs/was.md", "specs/busy.md");
  project.write("specs/b/notes.txt", "recent");
  project.commit(8);
  project.git("clone", "-q", ".", "../clone");
  project.git("worktree", "add", "-q", "../worktree");
  for (const folder of ["../clone", "../worktree"]) {
    const specs = await specsOf(new TestProject(project.path(folder)));
    expect((await specs.stale()).buckets).toEqual({
      fresh: [],
      aging: [
        { path: "specs/busy.md", ageDays: 9 },
        ...["specs/b/plan.md", "specs/b/spec.md"].map((path) => ({ path, ageDays: 8 })),
      ],
      stale: [],
      ancient: [{ path: "specs/old.md", ageDays: 100 }],
    });
    const levelWith = async (open: number, since = "30d") => {
      const links = Array.from({ length: open }, (_, i) => task(`t${i}`, { spec: "specs/was.md" }));
      const { changes, level } = (await specs.volatility({ since, links })).specs[0];
      return `${changes} ${level}`;
    };
    expect([await levelWith(0), await levelWith(1), await levelWith(3), await levelWith(0, "200d")]).toEqual([
      "3 low",
      "3 medium",
      "3 high",
      "4 low",
    ]);
  }
});

test("a shallow clone works, errs on the young side and says so", async () => {
  const project = tempProject({ "specs/a.md": spec(1) });
  project.commit(100);
  project.commit(1);
  project.git("clone", "-q", "--depth=1", `file://${project.root}`, "../shallow");
  const specs = await specsOf(new TestProject(project.path("../shallow")));
  expect((await specs.cleanup()).remove).toEqual([]);
  expect(specs.warnings).toEqual([expect.stringContaining("git fetch --unshallow")]);
});

test("a root is all that it needs, and it leaves git's status clean", async () => {
  const project = tempProject({ "specs/a.md": spec(1) });
  project.commit();
  for (const added of [1, 0]) {
    const specs = await openSpecs({ root: project.root });
    expect(await specs.scan()).toMatchObject({ added });
    await specs.close();
  }
  expect(project.git("status", "--porcelain")).toBe("");
});

test("it reports progress, and stops when it is told to", async () => {
  const project = tempProject({ "specs/a.md": spec(1) });
  const controller = new AbortController();
  const steps = [];
  const specs = await specsOf(project, { signal: controller.signal, onProgress: (step) => steps.push(step) });
  await specs.scan();
  expect(steps).toEqual([{ step: "Reading specs", done: 1, total: 1 }]);
  controller.abort();
  await expect(specs.duplicates()).rejects.toMatchObject({ name: "AbortError" });
});

test("scans at once purge a spec that is gone, though a task names it", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/b.md": spec(2) }, { git: false });
  const all = await Promise.all([1, 2, 3].map(() => specsOf(project, { store: undefined })));
  const options = { includeMissing: true, links: [{ task: "t", open: true, spec: "specs/a.md" }] };
  expect((await all[0].list(options)).specs).toMatchObject([{ linkedTasks: ["t"] }, {}]);
  project.remove("specs/a.md");
  await Promise.all(all.map((specs) => specs.scan()));
  expect(paths((await all[0].list(options)).specs)).toEqual(["specs/b.md"]);
});

test("a folder may have any character in its name", async () => {
  const names = ["specs/a\nb/c.md", "specs/a\\b/c.md", "specs/a\u2028b/c.md", "specs/{a,b} [c]*/d.md"];
  const specs = await specsOf(tempProject(Object.fromEntries(names.map((name) => [name, ""])), { git: false }));
  expect(paths((await specs.list()).specs)).toEqual(names);
});

test("a file that has grown or shrunk since its size was seen is read whole, and leaves earlier readings as they were", () => {
  const project = tempProject({ a: "first", b: "second" }, { git: false });
  const readings = [readSized(project.path("a"), 5), ...[0, 3, 6, 9].map((size) => readSized(project.path("b"), size))];
  expect(readings.map(String)).toEqual(["first", "second", "second", "second", "second"]);
});
