import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { paths, specsOf, task } from "./support.ts";

const DONE = "---\nstatus: done\n---\n# Export\n";
const REPORT = "# Fix complete\n\nAll issues have been resolved.\n\n## Changes made\n";
const PLAN =
  "# Export\n\n## Files\n\n- Create: `src/csv.ts`\n- Create: `src/json.ts`\n\n## Steps\n\n- [ ] a\n- [ ] b\n";
const CODE = { "src/csv.ts": "csv\n", "src/json.ts": "json\n" };

/** Each step is the age of a commit in days, and its files. */
function projectOf(...steps: [number, Record<string, string>][]) {
  const project = tempProject();
  for (const [days, files] of [[400, { "src/main.ts": "main\n" }] as const, ...steps]) {
    project.writeAll(files);
    project.commit(days);
  }
  return project;
}

const old = (files: Record<string, string>) => projectOf([100, files]);

async function verdicts(project, options = {}) {
  const { specs } = await (await specsOf(project)).assess(options);
  return Object.fromEntries(specs.map(({ path, verdict }) => [path, verdict]));
}

const actions = ({ items }) =>
  Object.fromEntries(
    items.filter(({ action }) => action !== "keep").map(({ path, action, to }) => [path, to ?? action]),
  );

const held = ({ items }) => Object.fromEntries(items.filter((item) => item.held).map((item) => [item.path, item.held]));

describe("the evidence of git", () => {
  const plan = { "docs/plans/export.md": PLAN };
  const later = { "src/main.ts": "later\n" };

  test.each([
    [
      "its files came after it",
      "done",
      [
        [90, plan],
        [89, CODE],
      ],
    ],
    [
      "its files came with it",
      "done",
      [
        [90, { ...plan, ...CODE }],
        [60, later],
      ],
    ],
    ["it was just committed with a start on its files", "unknown", [[90, { ...plan, ...CODE }]]],
    [
      "its files were there before",
      "unknown",
      [
        [95, CODE],
        [90, plan],
        [60, later],
      ],
    ],
    [
      "only half of its files came",
      "unknown",
      [
        [90, plan],
        [89, { "src/csv.ts": "csv\n" }],
        [60, later],
      ],
    ],
    [
      "its files are not written yet",
      "live",
      [
        [300, plan],
        [295, later],
      ],
    ],
    [
      "its files never came, and the project went on",
      "abandoned",
      [
        [300, plan],
        [20, later],
      ],
    ],
    [
      "it says that it is in progress",
      "unknown",
      [
        [90, { "docs/plans/export.md": `Status: in progress\n\n${PLAN}` }],
        [89, CODE],
        [20, later],
      ],
    ],
    [
      "its boxes are half ticked",
      "unknown",
      [
        [90, { "docs/plans/export.md": PLAN.replace("[ ]", "[x]") }],
        [89, CODE],
        [20, later],
      ],
    ],
    [
      "an index calls it active",
      "live",
      [
        [90, { ...plan, "docs/plans/README.md": "| [Export](export.md) | Active |\n" }],
        [89, CODE],
      ],
    ],
  ])("a plan where %s is %s", async (_, verdict, steps) => {
    expect((await verdicts(projectOf(...steps)))["docs/plans/export.md"]).toBe(verdict);
  });

  test("a plan is known by its title, wherever it lies", async () => {
    const titled = (title: string) => projectOf([90, { "export.md": PLAN.replace("Export", title) }], [89, CODE]);
    expect(await verdicts(titled("Plan: export"))).toEqual({ "export.md": "done" });
    expect(await verdicts(titled("Plan limits"))).toEqual({ "export.md": "unknown" });
  });

  test("a first commit shows nothing, and neither does a plan with uncommitted edits", async () => {
    const imported = tempProject({ ...plan, ...CODE });
    imported.commit(90);
    imported.writeAll(later);
    imported.commit(20);
    expect((await verdicts(imported))["docs/plans/export.md"]).toBe("unknown");
    const edited = projectOf([90, plan], [89, CODE]);
    edited.write("docs/plans/export.md", `${PLAN}\nOne more thing.\n`);
    expect((await verdicts(edited))["docs/plans/export.md"]).toBe("unknown");
  });

  test("a pure move is no edit, and a clone gives the same answer", async () => {
    const project = projectOf([300, { "docs/plans/a.md": PLAN }]);
    project.git("mv", "docs/plans/a.md", "docs/plans/b.md");
    project.commit(2);
    const clone = tempProject({}, { git: false });
    clone.git("clone", "-q", project.root, ".");
    const assessed = await (await specsOf(project)).assess();
    expect(assessed.specs[0].verdict).toBe("abandoned");
    expect(await (await specsOf(clone)).assess()).toEqual(assessed);
  });

  test("a design goes the way of its plan, and a plan with no files is followed by its name", async () => {
    const project = projectOf(
      [
        90,
        {
          "docs/superpowers/specs/2026-01-01-export-design.md": "# Design\n",
          "docs/superpowers/plans/2026-01-02-export.md": PLAN,
          "docs/plans/2026-01-03-modal-tabs.md": "# Tabs\n",
          "docs/plans/2026-01-04-dark-mode.md": "# Dark\n",
        },
      ],
      [89, { ...CODE, "src/ModalTabs.tsx": "tabs\n" }],
      [60, later],
    );
    expect(Object.values(await verdicts(project))).toEqual(["done", "unknown", "done", "done"]);
  });

  test("an open task keeps a spec alive, and closed ones close it", async () => {
    const project = projectOf([90, { "specs/a.md": DONE, "specs/b.md": "# B\n", "specs/c.md": "# C\n" }], [60, later]);
    const links = [
      task("t1", { spec: "specs/a.md" }),
      task("t2", { spec: "specs/b.md", open: false }),
      task("t3", { text: "Like specs/c.md", open: false }),
    ];
    expect(await verdicts(project, { links })).toEqual({
      "specs/a.md": "live",
      "specs/b.md": "done",
      "specs/c.md": "unknown",
    });
  });
});

test.each([
  ["Status: done", "- [ ] Stream large tables", 88, "unknown"],
  ["Status: done", "- [ ] Stream large tables", 20, "unknown"],
  ["", "- [ ] Stream large tables", 20, "unknown"],
  ["Status: done", "## Acceptance criteria\n\n- [ ] Add a progress bar", 20, "unknown"],
  ["Status: done", "## Acceptance criteria\n\n- [ ] It opens\n\n## Later\n\n- [ ] Streaming", 20, "unknown"],
  ["Status: done", "## Acceptance criteria\n\n### Files\n\n- [ ] It opens in a spreadsheet", 88, "done"],
  ["", "## Acceptance criteria\n\n- [ ] It opens in a spreadsheet", 88, "unknown"],
  ["", "## Acceptance criteria\n\n- [ ] It opens in a spreadsheet", 20, "done"],
])(
  "a plan whose files came, with %j and %j left, and a last commit %i days ago, is %s",
  async (status, left, last, verdict) => {
    const text = `${status}\n\n${PLAN.replaceAll("[ ]", "[x]")}${"- [x] More\n".repeat(10)}\n${left}\n`;
    const project = projectOf([90, { "docs/plans/export.md": text }], [89, CODE], [last, { "src/main.ts": "later\n" }]);
    expect(await verdicts(project)).toEqual({ "docs/plans/export.md": verdict });
  },
);

describe("a plan that names no files", () => {
  const cases = [
    ["feat: cache the search results", "src/main.ts", 60, "done"],
    ["feat: cache the search results", "src/main.ts", null, "unknown"],
    ["feat: cache the search results", "docs/notes.md", 60, "unknown"],
    ["Start on caching search results", "src/main.ts", 60, "unknown"],
    ["Revert the search result cache", "src/main.ts", 60, "unknown"],
    ["fix: search box is too narrow", "src/main.ts", 60, "unknown"],
  ] as const;

  test.each(cases)(
    "followed by %j in %s, and a last commit %s days ago, is %s",
    async (message, file, last, verdict) => {
      const path = "docs/plans/2025-03-01-search-result-caching.md";
      const project = projectOf([90, { [path]: "# Keep what was found\n" }]);
      project.write(file, "changed\n");
      project.commit(89, message);
      if (last) {
        project.writeAll({ "src/other.ts": "other\n" });
        project.commit(last);
      }
      expect((await verdicts(project))[path]).toBe(verdict);
    },
  );
});

test.each([
  [3, "done"],
  [2, "live"],
])("a fresh plan with %i of its three commits made is %s", async (made, verdict) => {
  const messages = ["feat(csv): write the header", "feat: 导出全部的行", "test: cover empty tables"];
  const steps = messages.map((message) => `- [ ] Commit\n\n\`\`\`sh\ngit commit -m "${message}"\n\`\`\`\n`);
  const project = projectOf([20, { "docs/plans/2025-03-01-export.md": `# Export\n\n${steps.join("\n")}` }]);
  for (const message of messages.slice(0, made)) {
    project.write("src/main.ts", message);
    project.commit(19, message.replace("(csv)", ""));
  }
  expect(await verdicts(project)).toEqual({ "docs/plans/2025-03-01-export.md": verdict });
});

test("one commit does not close a task list that nobody began", async () => {
  const tasks = `- [ ] Change \`src/export.ts\`\n${"- [ ] More\n".repeat(20)}`;
  const project = projectOf([95, { "src/export.ts": "a\n" }]);
  project.writeAll({ "specs/001-csv-export/tasks.md": tasks, "src/export.ts": "b\n" });
  project.commit(90, "refactor: split the CSV export");
  project.write("src/main.ts", "later\n");
  project.commit(60);
  expect(await verdicts(project)).toEqual({ "specs/001-csv-export": "live" });
});

test("what people have put away under any name is not moved again", async () => {
  const shelves = ["archived_docs_2025-02-05", "docs/old-plans", "docs.backup", "plans/implemented"];
  const project = old(
    Object.fromEntries([...shelves, "archive-service"].map((folder) => [`${folder}/FIX_COMPLETE.md`, REPORT + folder])),
  );
  expect(await verdicts(project)).toEqual({
    ...Object.fromEntries(shelves.map((folder) => [`${folder}/FIX_COMPLETE.md`, "archived"])),
    "archive-service/FIX_COMPLETE.md": "report",
  });
});

test("GSD keeps what its open milestone needs, and a shipped phase goes to its own milestone", async () => {
  const phase = (name: string) => ({
    [`.planning/phases/${name}/01-PLAN.md`]: `# Plan ${name}\n`,
    [`.planning/phases/${name}/01-SUMMARY.md`]: `# Summary ${name}\n`,
  });
  const project = old({
    ...phase("01-a"),
    ...phase("02-b"),
    ".planning/STATE.md": "milestone: v1.1\n",
    ".planning/ROADMAP.md": "### Phase 2: B\n\n### Phase 3: C\n",
    ".planning/milestones/v1.0-ROADMAP.md": "### Phase 1: A\n",
    ".planning/v1.0-MILESTONE-AUDIT.md": "# First\n",
    ".planning/v1.1-MILESTONE-AUDIT.md": "# Second\n",
  });
  expect(actions(await (await specsOf(project)).planTidy())).toEqual({
    ".planning/phases/01-a": ".planning/milestones/v1.0-phases/01-a",
    ".planning/phases/02-b": "own-tool",
    ".planning/v1.0-MILESTONE-AUDIT.md": ".planning/milestones/v1.0-MILESTONE-AUDIT.md",
    ".planning/v1.1-MILESTONE-AUDIT.md": "own-tool",
  });
});

test("a GSD phase is not taken for the shipped one whose number it reuses", async () => {
  const files = [
    ...["01-login", "01-billing", "03-polish"].flatMap((name) => [`${name}/01-PLAN.md`, `${name}/01-SUMMARY.md`]),
    "02-invoices/01-PLAN.md",
  ];
  const project = old({
    ...Object.fromEntries(files.map((file) => [`.planning/phases/${file}`, `# ${file}\n`])),
    ".planning/ROADMAP.md":
      "- [x] Phase 1: Login\n- [x] Phase 2: Search\n\n### Phase 1: Billing\n### Phase 2: Invoices\n### Phase 3: Polish\n",
    ".planning/milestones/v1.0-ROADMAP.md": "### Phase 1: Login\n### Phase 2: Search\n### Phase 3: Polish\n",
    ".planning/milestones/v1.0-phases/03-final-polish/01-PLAN.md": "# The first polish\n",
  });
  expect(actions(await (await specsOf(project)).planTidy())).toEqual({
    ".planning/phases/01-billing": "own-tool",
    ".planning/phases/01-login": ".planning/milestones/v1.0-phases/01-login",
    ".planning/phases/03-polish": "own-tool",
  });
});

test("BMAD keeps the stories of an open epic, and finds a retrospective in the archive", async () => {
  const home = "_bmad-output/implementation-artifacts";
  const project = old({
    [`${home}/sprint-status.yaml`]:
      "development_status:\n  epic-1: in-progress\n  1-1-a: done\n  2-1-b: done\n  2-2-c: backlog\n",
    [`${home}/1-1-a.md`]: "# A\n",
    [`${home}/2-1-b.md`]: "# B\n",
    [`${home}/spec-2-3-d.md`]: `${DONE}d\n`,
    [`${home}/epic-1-retro-2026-01-05.md`]: "# Looking back\n",
    [`${home}/deferred-work.md`]: "- [x] Rename the flag\n",
    "_bmad-output/specs/spec-export/stories/1-csv.md": `${DONE}csv\n`,
  });
  const plan = await (await specsOf(project)).planTidy();
  expect(actions(plan)).toEqual({
    [`${home}/1-1-a.md`]: `${home}/archive/1-1-a.md`,
    [`${home}/epic-1-retro-2026-01-05.md`]: `${home}/archive/epic-1-retro-2026-01-05.md`,
  });
  expect(Object.keys(held(plan))).toEqual([`${home}/2-1-b.md`, `${home}/spec-2-3-d.md`]);
});

test("BMAD 4 keeps the story that it numbers the next one from", async () => {
  const stories = ["1.12", "2.9", "2.10"].map((number) => [`docs/stories/${number}.story.md`, DONE + number]);
  const plan = await (await specsOf(old(Object.fromEntries(stories)))).planTidy();
  expect(Object.keys(actions(plan))).toEqual(["docs/stories/1.12.story.md", "docs/stories/2.9.story.md"]);
  expect(Object.keys(held(plan))).toEqual(["docs/stories/2.10.story.md"]);
});

test("Backlog.md is followed to the folder that its config names", async () => {
  const project = old({
    "backlog.config.yml": 'backlog_directory: "team/board"\nstatuses: ["Open", "Resolved", "Live"]\n',
    "team/board/tasks/task-1 - A.md": "---\nstatus: Live\n---\n",
    "team/board/tasks/task-2 - B.md": "---\nstatus: Resolved\n---\n",
    "team/board/docs/doc-1 - Fix summary.md": REPORT,
  });
  expect(actions(await (await specsOf(project)).planTidy())).toEqual({
    "team/board/tasks/task-1 - A.md": "team/board/completed/task-1 - A.md",
  });
});

test("a spec among Agent OS's recaps moves whole or not at all", async () => {
  const project = old({
    ".agent-os/recaps/2026-01-05-a.md": "# A\n",
    ".agent-os/recaps/2026-01-05-a/tasks.md": "- [x] a\n",
    ".agent-os/recaps/2026-01-05-a/API_GUIDE.md": "# Guide\n",
    ".agent-os/recaps/2026-01-06-b/spec.md": "# B\n",
    ".agent-os/recaps/2026-01-06-b/tasks.md": "- [x] a\n- [ ] b\n",
  });
  expect(Object.keys(actions(await (await specsOf(project)).planTidy()))).toEqual([
    ".agent-os/recaps/2026-01-05-a",
    ".agent-os/recaps/2026-01-05-a.md",
  ]);
});

test("a track's entry goes with it unless it has notes, a plan's folder moves whole, and no folder is left empty", async () => {
  const entry = (mark: string, id: string, folder = "tracks") =>
    `---\n\n- [${mark}] **Track: ${id}**\n*Link: [./${folder}/${id}/](./${folder}/${id}/)*\n\n`;
  const project = old({
    "conductor/tracks.md": `# Tracks\n\n${entry("x", "a")}${entry("x", "b")}Ask about the fees.\n\n${entry(" ", "c")}`,
    ...Object.fromEntries(["a", "b", "c"].map((id) => [`conductor/tracks/${id}/plan.md`, `# Track ${id}\n`])),
    "plans/250301-0930-export/plan.md": DONE,
    "plans/250301-0930-export/phase-01-csv.md": "# CSV\n",
    "todos/001-complete-p1-escape.md": "---\nstatus: pending\n---\n# Escape\n\n- [ ] a\n",
    "notes/FIX_COMPLETE.md": REPORT,
  });
  const [specs, before] = [await specsOf(project), project.snapshot()];
  expect(actions(await specs.apply(await specs.planTidy()))).toEqual({
    "conductor/tracks/a": "conductor/archive/a",
    "conductor/tracks/b": "conductor/archive/b",
    "notes/FIX_COMPLETE.md": "docs/archive/notes/FIX_COMPLETE.md",
    "plans/250301-0930-export": "plans/archive/250301-0930-export",
    "todos/001-complete-p1-escape.md": "todos/archive/001-complete-p1-escape.md",
  });
  expect(project.read("conductor/tracks.md")).toBe(
    `# Tracks\n\n${entry("x", "b", "archive")}Ask about the fees.\n\n${entry(" ", "c")}`,
  );
  expect(existsSync(join(project.root, "notes"))).toBe(false);
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
});

test("reports are told from documents with like names", async () => {
  const reports = {
    "FIX_COMPLETE.md": "# Fixed\n",
    "MIGRACION_COMPLETADA.md": "# Listo\n\n## Archivos modificados\n",
    "NEW_SIDEBAR.md": "# Sidebar\n\n## ✅ All features implemented\n",
    "api/IMPLEMENTATION_SUMMARY.md":
      "# Implementation summary\n\n## Files changed\n\n## Usage\n\n## FAQ\n\n## Parameters\n",
    "docs/login-fix-summary.md": "# Login fix summary\n\n## Root cause\n",
    "thoughts/shared/handoffs/monday.md": "# Monday\n",
  };
  const others = {
    "REMAINING_FIXES.md": REPORT,
    "RUN_LOGIN_FIX.md": "# Mend the login table\n\n## Run the fix\n",
    "AUTH_SETUP.md": "# Auth setup complete!\n\n## ✅ What works\n",
    "LAUNCH.md": "# Launch\n\n## ✅ Completed\n\n## Open\n",
    "DEPLOYMENT_FIXES.md": "# Before we deploy\n\n- [x] a\n- [ ] b\n- [ ] c\n",
    "EMAIL_VERIFICATION.md": "# Email verification\n",
    "AUDIT_LOGGING.md": "# Audit logging\n",
    "MIGRATION_PROGRESS_REPORT.md": "# Progress\n\nStatus: in progress\n",
    "docs/report.md": "# The report\n",
    "docs/features.md": "# Features\n\n- [x] Export\n",
    "docs/cache.md": "# Cache\n\nStatus: Implemented\n",
    "docs/FIX_GUIDE.md": REPORT,
    "QUOTAS.md": "# Quotas\n\n**Status:** ✅ Implemented\n\n## ✅ Limits\n\n## Usage\n\n## API reference\n\n## FAQ\n",
    "ideas/sync.md": `# Sync fix\n\n## Root cause\n\n## Files modified\n\n## Step 1\n\n${"- [ ] a\n".repeat(12)}`,
    ".opencode/command/fix-complete.md": REPORT,
    "docs/page-fix-summary.md": `---\nsidebar_position: 2\n---\n${REPORT}`,
    "test/fixtures/TASK_COMPLETE.md": REPORT,
    ".claude/commands/fix-complete.md": REPORT,
    "lib/design.md": "# Design\n",
    "lib/tasks.md": "- [x] a\n",
  };
  const found = await verdicts(old({ ...reports, ...others }));
  expect(Object.keys(found).filter((path) => ["report", "done"].includes(found[path]))).toEqual(Object.keys(reports));
});

test("each kind of work goes to its own archive, and one undo brings all back", async () => {
  const project = old({
    "README.md": "[plan](docs/plans/a.md) [phase](.planning/phases/01-a/) [track](conductor/tracks/t1/plan.md)\n",
    "FIX_COMPLETE.md": REPORT,
    "docs/archive/FIX_COMPLETE.md": "# An earlier one\n",
    "docs/plans/a.md": `${DONE}[readme](../../README.md)\n`,
    "docs/plans/completed/z.md": "# Z\n",
    "specs/active/b.md": DONE.replace("Export", "B"),
    "specs/001-c/tasks.md": "- [x] a\n- [x] b\n- [ ] Open the pull request\n",
    ".planning/ROADMAP.md": "- v1.1 Sign-in - Phases 1-2\n",
    ".planning/phases/01-a/01-01-PLAN.md": "# Plan\n",
    ".planning/phases/01-a/01-01-SUMMARY.md": "# Summary\n",
    "backlog/tasks/task-1.md": DONE.replace("Export", "Task"),
    "conductor/tracks/t1/plan.md": "# Track\n",
    "conductor/tracks/t1/metadata.json": '{"status":"completed"}',
    "openspec/changes/add-x/tasks.md": "- [x] x\n",
  });
  const [specs, before] = [await specsOf(project), project.snapshot()];
  const plan = await specs.planTidy();
  expect(actions(plan)).toEqual({
    ".planning/phases/01-a": ".planning/milestones/v1.1-phases/01-a",
    "FIX_COMPLETE.md": "docs/archive/FIX_COMPLETE-2.md",
    "backlog/tasks/task-1.md": "backlog/completed/task-1.md",
    "conductor/tracks/t1": "conductor/archive/t1",
    "docs/plans/a.md": "docs/plans/completed/a.md",
    "openspec/changes/add-x": "own-tool",
    "specs/001-c": "specs/archive/001-c",
    "specs/active/b.md": "specs/archive/b.md",
  });
  expect(plan.mend).toEqual([{ path: "README.md" }]);
  expect(project.snapshot()).toEqual(before);

  const applied = await specs.apply(JSON.parse(JSON.stringify(plan)), { expect: plan.planId });
  expect(applied).toMatchObject({ applied: true, failed: [], mend: plan.mend, items: plan.items });
  expect(project.read("README.md")).toBe(
    "[plan](docs/plans/completed/a.md) [phase](.planning/milestones/v1.1-phases/01-a/) [track](conductor/archive/t1/plan.md)\n",
  );
  expect(project.read("docs/plans/completed/a.md")).toContain("(../../../README.md)");
  expect(actions(await specs.planTidy())).toEqual({ "openspec/changes/add-x": "own-tool" });
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
});

test("what is needed, protected or recent stays, and says why", async () => {
  const names = ["code", "nav", "book", "agents", "live", "protected", "recent", "free"];
  const project = old({
    ...Object.fromEntries(names.map((name) => [`docs/plans/${name}-x.md`, `${DONE}${name}\n`])),
    "src/read.ts": 'read("docs/plans/code-x.md");\n',
    "site/sidebars.js": 'export default ["plans/nav-x"];\n',
    "docs/SUMMARY.md": "- [Book](plans/book-x.md)\n",
    "CLAUDE.md": "Read @docs/plans/agents-x.md first.\n",
    "docs/plans/next.md": "Status: in progress\n\nBuilds on `docs/plans/live-x.md`.\n",
    "docs/notes.md": "Once there was `docs/plans/free-x.md`.\n",
  });
  project.write("docs/plans/recent-x.md", DONE);
  const specs = await specsOf(project, { protect: ["protected-*"] });
  const plan = await specs.planTidy();
  expect(Object.keys(actions(plan))).toEqual(["docs/plans/free-x.md"]);
  expect(plan.mentions).toEqual([{ path: "docs/notes.md", of: "docs/plans/free-x.md" }]);
  expect(Object.values(held(plan))).toEqual([
    "CLAUDE.md names it in a way that cannot be mended.",
    "The navigation in docs/SUMMARY.md names it.",
    "src/read.ts names it.",
    "docs/plans/next.md names it in a way that cannot be mended.",
    "The navigation in site/sidebars.js names it.",
    "specs.protect has protected-*.",
    expect.stringContaining("It changed lately"),
  ]);
  expect(actions(await specs.planTidy({ olderThan: 0 }))).toHaveProperty(["docs/plans/recent-x.md"]);
  expect(actions(await specs.planTidy({ olderThan: "200d" }))).toEqual({});
});

test("a deletion spares what a link leads to, also through what it spares", async () => {
  const project = old({
    "README.md": "[a](specs/a.md)\n",
    "specs/a.md": `${DONE}[b](b.md)\n`,
    "specs/b.md": `${DONE}b\n`,
    "specs/c.md": `${DONE}[d](d.md)\n`,
    "specs/d.md": `${DONE}d\n`,
  });
  const specs = await specsOf(project);
  const plan = await specs.planTidy({ delete: true });
  expect(actions(plan)).toEqual({ "specs/c.md": "remove", "specs/d.md": "remove" });
  const applied = await specs.apply({ ...plan, items: plan.items.filter(({ path }) => path !== "specs/c.md") });
  expect(applied.failed).toMatchObject([{ path: "specs/d.md", message: "specs/c.md links to it." }]);
  await specs.apply(plan);
  expect(["a", "b", "c", "d"].filter((name) => project.has(`specs/${name}.md`))).toEqual(["a", "b"]);
});

test.each([
  ["a deletion", { "specs/a.md": `${DONE}a\n`, "specs/b.md": `${DONE}b\n` }, { delete: true }],
  ["archiving elsewhere", { "specs/A_FIX_SUMMARY.md": `${REPORT}a\n`, "specs/B_FIX_SUMMARY.md": `${REPORT}b\n` }, {}],
])("%s does not empty a folder of specs that a link leads to", async (_, files, options) => {
  const [first, second] = Object.keys(files);
  const plan = async (more: Record<string, string>) => (await specsOf(old({ ...files, ...more }))).planTidy(options);
  const linked = { "README.md": "[Specs](specs/)\n" };
  expect(held(await plan(linked))).toEqual({ [first]: "README.md leads to specs/, which would be empty without it." });
  expect(Object.keys(actions(await plan(linked)))).toEqual([second]);
  expect(held(await plan({ ...linked, "specs/open.md": "- [ ] a\n" }))).toEqual({});
  expect(held(await plan({}))).toEqual({});
});

test("a link to a folder of specs counts only if its own file stays", async () => {
  const files = {
    "FIX_COMPLETE.md": `${REPORT}[Specs](specs)\n`,
    "specs/a.md": `${DONE}[b](../plans/b.md)\n`,
    "plans/b.md": DONE,
  };
  const plan = async (more = {}) => (await specsOf(old({ ...files, ...more }))).planTidy({ delete: true });
  expect(held(await plan())).toEqual({});
  expect(actions(await plan({ "README.md": "[Fix](FIX_COMPLETE.md)\n" }))).toEqual({});
});

test("a spare copy goes, and its links follow the copy that stays into the archive", async () => {
  const [finished, notes] = [DONE + prose(1), spec(2)];
  const project = old({
    "README.md": "[copy](specs/reference/a.md) [notes](<notes (1).md>)\n",
    "specs/active/a.md": finished,
    "specs/reference/a.md": finished,
    "notes.md": notes,
    "notes (1).md": notes,
    "notes-v2.md": notes,
    "notes-b.md": notes,
    "docs/reference/api.md": spec(3),
    "docs/archive/api.md": spec(3),
    "fixtures/x.md": spec(4),
    "fixtures/x-copy.md": spec(4),
  });
  const [specs, before] = [await specsOf(project), project.snapshot()];
  const applied = await specs.apply(await specs.planTidy());
  expect(actions(applied)).toEqual({
    "notes (1).md": "remove",
    "notes-v2.md": "remove",
    "specs/active/a.md": "specs/archive/a.md",
    "specs/reference/a.md": "remove",
  });
  expect(project.read("README.md")).toBe("[copy](specs/archive/a.md) [notes](<notes.md>)\n");
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
});

test("progress files go once their session has long been silent", async () => {
  const project = old({ "README.md": "# A\n" });
  project.write("docs/plans/.cpm-progress-old.md", "**Skill**: cpm:do\n", 10);
  project.write("docs/plans/.cpm-compact-summary-old.md", "Summary\n", 10);
  project.write("docs/plans/.cpm-progress-new.md", "**Skill**: cpm:do\n");
  const specs = await specsOf(project);
  const applied = await specs.apply(await specs.planTidy({ olderThan: 0 }));
  expect(actions(applied)).toEqual({ "docs/plans/.cpm-progress-old.md": "remove" });
  expect(Object.keys(project.snapshot()).filter((path) => path.includes(".cpm"))).toEqual([
    "docs/plans/.cpm-progress-new.md",
  ]);
});

test("what changed after the plan is left alone, and another plan's id is refused", async () => {
  const project = old({ "specs/a.md": `${DONE}a\n`, "specs/b.md": `${DONE}b\n` });
  const specs = await specsOf(project);
  const plan = await specs.planTidy({ olderThan: 0 });
  project.write("specs/a.md", `${DONE}More.\n`);
  project.write("specs/c.md", `${DONE}c\n`);
  await expect(specs.apply(await specs.planTidy({ olderThan: 0 }), { expect: plan.planId })).rejects.toMatchObject({
    code: "plan-changed",
  });
  const applied = await specs.apply(plan);
  expect(actions(applied)).toEqual({ "specs/b.md": "specs/archive/b.md" });
  expect(paths(applied.failed)).toEqual(["specs/a.md"]);
  expect(project.has("specs/c.md")).toBe(true);
});

test("paths narrow the plan, git's ignored files count only among the specs, and the abandoned go on request", async () => {
  const project = projectOf(
    [300, { ".gitignore": "build\nlocal.*\nspecs/mine*\n", "specs/left.md": PLAN, "FIX_COMPLETE.md": REPORT }],
    [20, { "src/main.ts": "later\n" }],
  );
  project.writeAll({ "build/FIX_COMPLETE.md": REPORT, "specs/local.md": DONE, "specs/mine.md": `${DONE}mine\n` }, 50);
  const specs = await specsOf(project);
  expect(Object.keys(actions(await specs.planTidy()))).toEqual(["FIX_COMPLETE.md", "specs/local.md"]);
  const narrow = await specs.planTidy({ paths: ["specs"], include: ["abandoned"], except: ["specs/local.md"] });
  expect(paths(narrow.items)).toEqual(["specs/left.md", "specs/local.md", "specs/mine.md"]);
  expect(actions(narrow)).toEqual({ "specs/left.md": "specs/archive/left.md" });
});

test("a project names its own archive and layout, and needs no git", async () => {
  const files = {
    "FIX_COMPLETE.md": REPORT,
    "jobs/a.md": `${DONE}a\n`,
    "jobs/rules.md": `${DONE}rules\n`,
    "epics/e1/tasks.md": "- [x] a\n",
    "logs/monday.md": "# Monday\n",
  };
  const conventions = [
    {
      name: "ours",
      work: ["jobs"],
      bundles: ["epics/*"],
      standing: ["jobs/rules.md"],
      reports: ["logs/*.md"],
      archive: "attic",
    },
  ];
  const project = tempProject(files, { git: false, daysOld: 30 });
  const specs = await specsOf(project, { archive: "./old stuff/", conventions });
  expect(actions(await specs.apply(await specs.planTidy()))).toEqual({
    "FIX_COMPLETE.md": "old stuff/FIX_COMPLETE.md",
    "epics/e1": "attic/e1",
    "jobs/a.md": "attic/a.md",
    "logs/monday.md": "attic/monday.md",
  });
  expect(actions(await specs.planTidy({ olderThan: 0 }))).toEqual({});
  for (const archive of ["../out", "/tmp", ".", ".git/x"])
    await expect(specsOf(project, { archive })).rejects.toThrow("Name a folder in the project");
});
