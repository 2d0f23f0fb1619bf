import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { spec, TestProject, tempProject } from "#testing";
import { createMemorySpecStore } from "../src/index.ts";
import { paths, reasons, specsOf, task } from "./support.ts";

/** A committed project whose specs are 30 days old. A path alone gets a text of its own. */
function oldProject(names: string[], files = {}) {
  const project = tempProject(
    { ...Object.fromEntries(names.map((path) => [path, spec(path, "Old")])), ...files },
    { daysOld: 30 },
  );
  project.commit(30);
  return project;
}

const planFor = async (project, options = {}) => (await specsOf(project)).cleanup(options);

test.each([
  ["specs/ReadMe.md", "readme"],
  ["specs/a.template.md", "template"],
  ["specs/template.md", "template"],
  ["specs/TEMPLATE-story.md", "template"],
  ["specs/_template/story.md", "template"],
  ["specs/plan-template.md", "template"],
  ["specs/REQUIREMENTS_TEMPLATE.md", "template"],
  ["specs/templates/deep/a.md", "template"],
  ["openspec/specs/auth/spec.md", "record"],
  ["openspec/changes/add-auth/proposal.md", "record"],
  ["openspec/project.md", "record"],
  ["docs/architecture/decisions/0001-x.md", "record"],
  ["specs/ADR-012-x.md", "record"],
  ["rfcs/text/0002-x.md", "record"],
  ["specs/keps/sig/1-x/design.md", "record"],
  ["specs/eip-20.md", "record"],
  ["specs/steering/tech.md", "record"],
  ["specs/CLAUDE.md", "record"],
  ["specs/Roadmap.md", "record"],
  ["specs/review/SKILL.md", "record"],
  ["specs/.agents/skills/review/steps.md", "record"],
  ["specs/skills/old-idea.md", undefined],
  ["specs/template-engine.md", undefined],
  ["specs/archive/old.md", undefined],
  ["openspec/changes/archive/2026-01-01-x/proposal.md", "record"],
])("%s is protected as %s", async (path, reason) => {
  const plan = await planFor(tempProject({ [path]: spec(1) }, { daysOld: 30, git: false }));
  expect([reasons(plan)[path], paths(plan.remove)]).toEqual([reason, reason ? [] : [path]]);
});

test("a page in the navigation of an MkDocs site stays", async () => {
  const project = oldProject(["docs/plans/listed.md", "docs/plans/other.md"], {
    "mkdocs.yml": "nav:\n  - The plan: plans/listed.md\n",
  });
  expect(reasons(await planFor(project))).toEqual({ "docs/plans/listed.md": "referenced" });
});

test("TOML front matter protects too, even below a faulty entry", async () => {
  const project = oldProject([], {
    "specs/a.md": "\ufeff+++\r\ntitle = no quotes\r\nKeep = true # for the audit\r\n+++\r\n",
    "specs/b.md": "+++\narchived = 2026-01-05\n+++\n",
    "specs/c.md": "+++\nkeep = false\n[extra]\narchived = true\n+++\n",
    "specs/d.md": '+++\ndepends_on = ["e.md"]\nkeep = true\n+++\n',
    "specs/e.md": "",
  });
  expect(reasons(await planFor(project))).toEqual({
    "specs/a.md": "record",
    "specs/b.md": "archived",
    "specs/d.md": "record",
    "specs/e.md": "referenced",
  });
});

test("front matter protects however the file was saved, and the first reason that holds is given", async () => {
  const project = oldProject([], {
    "specs/a.md": "\ufeff---\r\ntitle: a: b\r\nKeep: True\r\n---\r\n",
    "specs/b.md": Buffer.from("\ufeff---\narchived: 2026-01-05\nkeep: true\n---\n", "utf16le"),
    "specs/c.md": "---\nkeep: false\narchived: false\n---\n",
  });
  expect(reasons(await planFor(project))).toEqual({ "specs/a.md": "record", "specs/b.md": "archived" });
  expect(reasons(await planFor(project, { unprotect: ["archived"] }))["specs/b.md"]).toBe("record");
  expect((await planFor(project, { unprotect: ["archived", "record"] })).remove).toHaveLength(3);
});

test.each([
  "specs/active/*",
  "**/keep (1).md",
  "{keep*,x}.md",
  "KEEP*",
  "./specs/active",
  "/specs/active/",
  "active",
  "keep (1).md",
])("the glob %s protects", async (glob) => {
  const project = tempProject({ "specs/active/keep (1).md": "1", "specs/other.md": "2" }, { daysOld: 30, git: false });
  expect(reasons(await planFor(project, { protect: [glob] }))).toEqual({ "specs/active/keep (1).md": "pattern" });
});

test("a malformed glob is refused, and one that matches nothing is pointed out", async () => {
  const specs = await specsOf(oldProject(["specs/a.md"]));
  for (const glob of ["[", "{a,b", "a(", "[z-a]", "", "../specs/*"]) {
    await expect(specs.cleanup({ protect: [glob] }), glob).rejects.toMatchObject({ code: "bad-glob" });
  }
  await specs.cleanup({ protect: ["spec/*"] });
  expect(specs.warnings).toEqual([expect.stringContaining("spec/* matches no spec")]);
});

test("links cannot be left out", async () => {
  const specs = await specsOf(oldProject(["specs/a.md"]));
  await expect(specs.planCleanup({ olderThan: "7d" })).rejects.toMatchObject({
    code: "bad-option",
    message: expect.stringContaining("links"),
  });
});

test("a task protects its spec however it names it, open or closed", async () => {
  const named = ["a", "b", "c d", "e", "f", "g", "001-h/spec", "i#1"].map((name) => `specs/${name}.md`);
  const project = oldProject([...named, "specs/free.md"]);
  const links = [
    task("1", { spec: "./specs/a.md", open: false }),
    task("2", { spec: "specs/b.md#api" }),
    task("3", { spec: "specs/c%20d.md" }),
    task("4", { spec: "specs\\E.md" }),
    task("5", { spec: project.path("specs/f.md") }),
    task("6", { text: "詳細はspecs/g.mdを参照。Not old-specs/free.md, nor specs/free.md.bak." }),
    task("7", { spec: "specs/001-h/" }),
    task("8", { spec: "specs/i#1.md" }),
  ];
  expect(paths((await planFor(project, { links })).remove)).toEqual(["specs/free.md"]);
});

test.each(["committed", "staged", "plain", "seen by a scan"])(
  "a task follows its spec through a move: %s",
  async (how) => {
    const project = oldProject(["specs/a.md"]);
    const specs = await specsOf(project);
    if (how === "seen by a scan") {
      project.remove(".git");
      await specs.scan();
    }
    renameSync(project.path("specs/a.md"), project.path("specs/b.md"));
    if (how === "staged") project.git("add", "-A");
    if (how === "committed") project.commit(20);
    expect(reasons(await specs.cleanup({ links: [task("1", { spec: "specs/a.md" })] }))).toEqual({
      "specs/b.md": "linked",
    });
  },
);

test.each([
  ["docs/index.md", "[x](../specs/a%20b.md#top)"],
  ["docs/index.md", "[x]: </specs/a b.md>"],
  ["docs/index.md", '<a href="../specs/A B.md">x</a>'],
  ["specs/README.md", "![x](<./a b.md>)"],
  ["docs/index.md", "[x](../specs/a%20b)"],
  ["docs/index.md", "[x](../specs/a%20b.html)"],
  ["docs/index.md", "[[A b#Goals|the plan]]"],
  ["specs/index.mdx", "[x](a%20b.md)"],
  ["specs/index.html", '<a href="a%20b.md">x</a>'],
  ["specs/README.md", "---\ndepends-on: [a b]\n---\n"],
  ["src/main.ts", "// See specs/a b.md."],
  ["src/main.cs", Buffer.from('\ufeffvar path = "specs\\\\a b.md";', "utf16le")],
  ["NOTES", "https://example.com/o/r/blob/main/specs/a%20b.md"],
])("%s protects with %s", async (path, text) => {
  const plan = await planFor(oldProject(["specs/a b.md"], { [path]: text }));
  expect(reasons(plan)["specs/a b.md"]).toBe("referenced");
  expect(plan.protectors).toEqual([{ path, specs: 1 }]);
});

test("what does not protect: itself, what goes, beads, a binary, a saved report, another file's path", async () => {
  const project = oldProject(["pkg/specs/a.md"], {
    "specs/a.md": "I am specs/a.md. [b](b.md)",
    "specs/b.md": "[a](a.md)",
    ".beads/notes.txt": "specs/a.md",
    "image.png": "\0specs/a.md",
    "README.md": "pkg/specs/a.md",
  });
  project.write("plan.json", '["specs/a.md"]');
  expect(paths((await planFor(project)).remove)).toEqual(["specs/a.md", "specs/b.md"]);
});

test("protection passes along links, from an ignored file and through a symlink", async () => {
  const project = oldProject(["specs/c.md", "specs/d.md"], {
    "specs/a.md": "[b](b.md)",
    "specs/b.md": "See `c.md`.",
    ".gitignore": "local.md",
  });
  project.write("local.md", "[a](specs/a.md)");
  symlinkSync("specs/d.md", project.path("current"));
  expect(Object.values(reasons(await planFor(project)))).toEqual(Array(4).fill("referenced"));
});

test("in a monorepo, a file outside the project protects too", async () => {
  const project = oldProject(["apps/web/specs/a.md", "apps/web/specs/b.md"], {
    "README.md": "[a](apps/web/specs/a.md), specs/b.md",
  });
  expect(reasons(await planFor(new TestProject(project.path("apps/web"))))).toEqual({ "specs/a.md": "referenced" });
});

test("a bundle stays or goes whole", async () => {
  const bundles = ["gone", "recent-asset", "named", "open", "optional", "archive/open", "has-repo"];
  const project = oldProject(
    bundles.flatMap((name) => [`specs/${name}/spec.md`, `specs/${name}/plan.md`]),
    {
      "specs/gone/contracts/api.yaml": "",
      "specs/open/tasks.md": "- [x] a\n- [ ] b\n",
      "specs/archive/open/tasks.md": "- [ ] b\n",
      "specs/optional/tasks.md": "- [x] a\n- [ ]* b\n```\n- [ ] c\n```\n",
      "src/main.ts": "// specs/named/",
    },
  );
  project.write("specs/recent-asset/diagram.png", "");
  project.git("init", "-q", "specs/has-repo/vendor");
  const specs = await specsOf(project);
  const plan = await specs.cleanup();
  expect(Object.entries(reasons(plan)).filter(([path]) => path.endsWith("spec.md"))).toEqual([
    ["specs/has-repo/spec.md", "bundle"],
    ["specs/named/spec.md", "referenced"],
    ["specs/open/spec.md", "unfinished"],
    ["specs/recent-asset/spec.md", "bundle"],
  ]);
  expect(paths(plan.remove)).toContain("specs/gone/contracts/api.yaml");
  await specs.apply(plan);
  expect(["gone", "optional", "archive"].filter((name) => project.has(`specs/${name}`))).toEqual([]);

  const lifted = await specs.cleanup({ unprotect: ["bundle"] });
  await specs.apply(lifted);
  expect([project.has("specs/recent-asset/spec.md"), project.has("specs/recent-asset/diagram.png")]).toEqual([
    false,
    true,
  ]);
});

test("naming a part of a bundle does not break it up", async () => {
  const project = oldProject(["specs/x/spec.md", "specs/x/plan.md"]);
  const within = async (path: string) => (await specsOf(project, { paths: [path] })).cleanup();
  expect(reasons(await within("specs/x/plan.md"))).toEqual({ "specs/x/plan.md": "bundle" });
  project.write("specs/x/spec.md", "edited");
  expect((await within("specs/x")).remove).toEqual([]);
});

test("an old spec that was edited since the last scan stays", async () => {
  const project = oldProject(["specs/a.md"]);
  const specs = await specsOf(project);
  await specs.scan();
  project.write("specs/a.md", "edited");
  expect((await specs.cleanup()).remove).toEqual([]);
});

test("what git could not bring back is marked, and undo brings it back with its history", async () => {
  const project = oldProject(["specs/edited.md"], { ".gitignore": "ignored.md" });
  const store = createMemorySpecStore();
  const specs = await specsOf(project, { store });
  await specs.scan();
  project.writeAll({ "specs/edited.md": "1", "specs/ignored.md": "2", "specs/new.md": "3" }, 20);
  const before = project.snapshot();
  const done = await specs.apply(JSON.parse(JSON.stringify(await specs.cleanup())));
  expect(done.remove.map(({ gitStatus }) => gitStatus)).toEqual(["modified", "ignored", "untracked"]);
  expect([done.applied, await store.records(), (await specs.list()).specs]).toEqual([true, [], []]);
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
  expect(paths(await store.events())).toEqual(["specs/edited.md"]);
});

test("between plan and apply: an edit or a new file stops its item, a removal is no error, and a row can be taken out", async () => {
  const project = oldProject(["a", "b", "c", "d", "e/spec", "e/plan"].map((name) => `specs/${name}.md`));
  const store = createMemorySpecStore();
  const specs = await specsOf(project, { store });
  const plan = await specs.cleanup();
  project.write("specs/a.md", "edited");
  project.remove("specs/b.md");
  project.write("specs/e/new.txt", "");
  await expect(specs.apply(plan, { expect: "another" })).rejects.toThrow();
  const done = await specs.apply({ ...plan, remove: plan.remove.filter(({ path }) => path !== "specs/c.md") });
  expect(paths(done.failed)).toEqual(["specs/a.md", "specs/e/plan.md", "specs/e/spec.md"]);
  expect(paths(done.remove)).toEqual(["specs/b.md", "specs/d.md"]);
  expect(paths(await store.records()).sort()).toEqual([
    "specs/a.md",
    "specs/c.md",
    "specs/e/plan.md",
    "specs/e/spec.md",
  ]);
});

test("a file that may not be removed keeps its row, the rest goes, and a folder that cannot be listed is named", async () => {
  const files = { "specs/shut/a.md": spec(1), "specs/b.md": spec(2), "private/c.md": "" };
  const project = tempProject(files, { git: false, daysOld: 30 });
  const store = createMemorySpecStore();
  const specs = await specsOf(project, { store });
  // This also loads the code, which another user may not be able to read.
  await specs.apply(await specs.cleanup({ olderThan: "99d" }));
  const isRoot = process.geteuid() === 0;
  if (isRoot) execFileSync("chown", ["-R", "65534", project.path("..")]);
  chmodSync(project.path("specs/shut"), 0o555);
  chmodSync(project.path("private"), 0);
  try {
    if (isRoot) process.seteuid(65534);
    expect(await specs.apply(await specs.cleanup())).toMatchObject({
      remove: [{ path: "specs/b.md" }],
      failed: [{ path: "specs/shut/a.md", reason: "permission" }],
    });
  } finally {
    if (isRoot) process.seteuid(0);
    for (const folder of ["specs/shut", "private"]) chmodSync(project.path(folder), 0o755);
  }
  expect(paths(await store.records())).toEqual(["specs/shut/a.md"]);
  expect(specs.warnings).toEqual([expect.stringContaining("private cannot be listed")]);
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is pointed out, and pins its bundle", async () => {
  const project = tempProject({ "specs/001-a/spec.md": spec(1) }, { git: false, daysOld: 30 });
  const latin1 = (path: string) => Buffer.from(project.path(path), "latin1");
  writeFileSync(latin1("specs/café.md"), "");
  mkdirSync(latin1("specs/001-a/café"));
  const specs = await specsOf(project);
  expect(reasons(await specs.cleanup())).toEqual({ "specs/001-a/spec.md": "bundle" });
  expect(specs.warnings).toEqual(Array(2).fill(expect.stringContaining("its name is not UTF-8")));
});

test("a bundle that vanishes while the plan is made is put into words", async () => {
  const project = tempProject({ "specs/001-a/spec.md": spec(1) }, { git: false, daysOld: 30 });
  const specs = await specsOf(project, { onProgress: () => project.remove("specs/001-a") });
  await expect(specs.cleanup()).rejects.toMatchObject({ code: "changed-meanwhile" });
});

test.each([
  ["- [!] T2 Waits for the vendor", true],
  ["  1. [>] T2 Under way", true],
  ["- [⚠️] T2 At risk", true],
  ["### [ ] T2 Add the model", true],
  ["| Id | Done |\r\n|---|---|\r\n| T2 | [ ] |", true],
  ["| [ ] | T2 |\n|---|---|", true],
  ["- [✅] T2 Add the model", false],
  ["- [P] marks what can run side by side", false],
  ["### [ ] T2 Polish (optional)", false],
  ["```\n### [ ] T2\n- [!] T3\n| [ ] |\n```", false],
])("%j in a task list is work left: %s", async (line, left) => {
  const files = { "specs/001-a/tasks.md": `- [x] T1 Set up\n\n${line}\n` };
  const specs = await specsOf(tempProject(files, { daysOld: 30, git: false }));
  expect(Object.values(reasons(await specs.cleanup()))).toEqual(left ? ["unfinished"] : []);
  expect((await specs.planArchive({ finished: true })).move).toHaveLength(left ? 0 : 1);
});

test("a link from the top of a documentation site protects", async () => {
  const project = oldProject(["docs/plans/a.md", "docs/plans/b.md", "docs/plans/c.md"], {
    "docs/guide/start.md": "[a](/plans/a/) [b](/plans/b.md)",
    "README.md": "[c](/plans/c)",
  });
  expect(paths((await planFor(project)).remove)).toEqual(["docs/plans/c.md"]);
});

test("a spec-kit feature is still one in a folder of finished work", async () => {
  const project = oldProject(["specs/completed/001-a/spec.md"]);
  project.write("specs/completed/001-a/research.md", "new");
  expect(reasons(await planFor(project))).toEqual({ "specs/completed/001-a/spec.md": "bundle" });
});

test("what says that it is under way, or is plainly standing, stays", async () => {
  const project = tempProject(
    {
      "specs/tax/requirements.md": "# Tax\n\n**Status:** Partially implemented\n",
      "specs/csv/requirements.md": "# CSV\n",
      "specs/csv/plan.md": "# Plan\n\n- [x] parser\n- [ ] writer\n",
      "docs/plans/cache.md": "---\nstatus: in-progress\n---\n# Cache\n",
      "docs/plans/queue.md": "# ADR: Use a queue\n\n## Status\nAccepted\n",
      "openspec/changes/archive/2025-01-01-login/proposal.md": "# Why\n",
      "docs/plans/never-ticked.md": "# Plan\n\n- [ ] a\n",
      "specs/archive/was-active.md": "---\nstatus: active\n---\n",
    },
    { daysOld: 30 },
  );
  const plan = await (await specsOf(project)).cleanup();
  expect(paths(plan.remove)).toEqual(["docs/plans/never-ticked.md", "specs/archive/was-active.md"]);
  expect(reasons(plan)).toEqual({
    "specs/tax/requirements.md": "unfinished",
    "specs/csv/requirements.md": "unfinished",
    "specs/csv/plan.md": "unfinished",
    "docs/plans/cache.md": "unfinished",
    "docs/plans/queue.md": "record",
    "openspec/changes/archive/2025-01-01-login/proposal.md": "record",
  });
});
