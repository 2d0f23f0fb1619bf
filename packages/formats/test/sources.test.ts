import { describe, expect, test } from "vitest";
import { markDone, matchTaskIds, restoreMarks, SourceError } from "../src/internal.ts";
import { edits, type Files, NOW, read, readerOf } from "./in-memory.ts";

const PLAN = `# Export
**Goal:** Export orders

### Task 1: Rows

**Files:**
- Create: \`src/rows.js\`
- Modify: \`src/app.js:10-20\`
- Read: \`docs/csv.md\`

- [ ] **Step 1: Write this**

\`\`\`markdown
\`\`\`js
rows()
\`\`\`
### Task 9: An example
- [ ] Not a step
\`\`\`

- [ ] **Step 2: Commit**

### Task 2: Done already
- [x] Step 1

### Task 3: Café
- [ ] Step 1
`;
const tagged = (tasks: object[]) => JSON.stringify({ master: { tasks: [] }, api: { tasks } }, null, "\t");
const TASKS = ".taskmaster/tasks/tasks.json";
const TASK_MASTER = {
  [TASKS]: tagged([
    { id: 1, title: "Base", status: "done", dependencies: [] },
    {
      id: 2,
      title: "Café",
      details: "In `src/cafe.ts`. Let cafe.ts use `fs/promises`.",
      status: "pending",
      dependencies: [1],
      subtasks: [{ id: 1, title: "Menu", status: "review" }],
    },
    { id: "3", title: "Till", status: "in-progress", dependencies: ["2.1"] },
    { id: 4, title: "Old", status: "cancelled", dependencies: [] },
  ]),
  ".taskmaster/state.json": '{ "currentTag": "api" }',
  ".taskmaster/docs/prd.md": "# Product",
};
const RALPH = {
  "ralph/prd.json": `{"userStories":[{"id":"US-1","title":"Café","priority":10,"passes":false},
{"id":"US-2","title":"B","acceptanceCriteria":["Add menu.ts in app/(shop)/"],"priority":2,"passes":false},{"id":"US-3","title":"C","priority":1,"passes":true}]}`,
  "ralph/prompt.md": "# Prompt",
};
const item = (id: string, status: string, more = "") =>
  `---\nid: ${id}\ntitle: Café\nstatus: ${status}\ncreated_date: '2026-01-01'\n${more}---\n\nstatus: a word\n`;
const BACKLOG = {
  "backlog/tasks/back-1 - A.md": item("BACK-1", "To Do"),
  "backlog/tasks/back-2 - B.md": item(
    "BACK-2",
    "To Do",
    "dependencies:\n  - task-1\n  - BACK-3\nmodified_files: [b.ts]\n",
  ),
  "backlog/tasks/back-3 - C.md": item("BACK-3", "live"),
  "backlog/tasks/readme.md": "# Tasks",
  "backlog/drafts/back-4 - D.md": item("BACK-4", "Draft"),
  "backlog/config.yml": 'statuses: ["To Do", "Live"]\n',
};
const SPRINT = "out/implementation-artifacts/sprint-status.yaml";
const STORY = "out/implementation-artifacts/1-2-pay.md";
const BMAD = {
  [SPRINT]: `last_updated: 2026-01-01\nstory_location: {project-root}/out\ndevelopment_status:\n  epic-1: in-progress\n  1-1-cart: review
  1-2-pay: ready-for-dev  # Café\n  1-3-refund: backlog\n  epic-1-retrospective: optional\n`,
  [STORY]: "# Story 1.2: Pay\n\n**Status:** done\n",
  "out/implementation-artifacts/1-9-orphan.md": "# Story 1.9: Orphan\n\nStatus: drafted\n",
  "out/planning-artifacts/epics.md": "## Epic 1: Shop\nSell things.\n### Story 1.3: Give refunds\nWithin a week.\n",
};
const gsdPlan = (front: string) => `---\nphase: 02-auth\n${front}\n---\n<objective>\nSign in\n</objective>\n`;
const PHASE = ".planning/phases/02-auth";
const GSD = {
  [`${PHASE}/02-01-PLAN.md`]: gsdPlan("wave: 1"),
  [`${PHASE}/02-auth-01-SUMMARY.md`]: "# Summary",
  [`${PHASE}/02-02-PLAN.md`]: gsdPlan('wave: 1\ndepends_on: ["02-01"]\nfiles_modified: [\n  a.ts\n]'),
  [`${PHASE}/02-03-PLAN.md`]: gsdPlan("wave: 1\ndepends_on: [2]"),
  [`${PHASE}/02-04-PLAN.md`]: gsdPlan("wave: 2\ndepends_on: []"),
  [`${PHASE}/02-RESEARCH.md`]: "# Research",
};
const ISSUES = {
  "issues.json": JSON.stringify([
    { number: 5, title: "E", state: "open", pull_request: {} },
    { number: 4, title: "D", state: "OPEN", body: "## Blocked by\r\n- #2 (as in #9)\r\n- #3" },
    {
      number: 3,
      title: "C",
      state: "open",
      body: "Depends\u00a0on #1 and #2. See #4.",
      html_url: "https://example.com/3",
    },
    { number: 2, title: "B", state: "open", body: null },
    { number: 1, title: "A", state: "closed" },
  ]),
};

describe("reading", () => {
  test("a plan's sections are its tasks, whatever its code blocks hold", () => {
    const { order, tasks } = read({ "plan.md": PLAN });
    expect(order).toEqual({ 1: "", 3: "1" });
    expect(tasks[0]).toMatchObject({
      id: "plan.md#1",
      title: "Rows",
      files: ["src/rows.js", "src/app.js"],
      goal: "Export orders",
    });
    expect(tasks[0]?.description).toContain("Step 2: Commit");
  });

  test("Task Master: the current tag, with subtasks in the text", () => {
    const { order, tasks } = read(TASK_MASTER, ".taskmaster");
    expect(order).toEqual({ 2: "", 3: "2" });
    expect(tasks[0]).toMatchObject({ files: ["src/cafe.ts"], description: expect.stringContaining("Menu") });
  });

  test("ralph: by priority", () => {
    const { order, tasks } = read(RALPH, "ralph");
    expect(order).toEqual({ "US-2": "", "US-1": "US-2" });
    expect(tasks[0]?.files).toEqual(["app/(shop)/menu.ts"]);
  });

  test("Backlog.md: its own last status is done, and an old prefix still names a task", () => {
    const { order, tasks } = read(BACKLOG, "backlog");
    expect(order).toEqual({ "back-1 - A.md": "", "back-2 - B.md": "back-1 - A.md" });
    expect(tasks[1]?.files).toEqual(["b.ts"]);
  });

  test("BMAD: the sprint file decides, and a story with no file has its text from the epics", () => {
    const { order, tasks } = read(BMAD, "out/implementation-artifacts");
    expect(order).toEqual({ "1-2-pay.md": "", "1-3-refund": "1-2-pay.md" });
    expect(tasks[1]).toMatchObject({
      title: "Give refunds",
      description: expect.stringContaining("Within a week."),
      goal: expect.stringContaining("Sell"),
    });
  });

  test("BMAD with no sprint file", () => {
    const story = (status: string) => `# Story\n\n## Status\n\n${status}\n`;
    const files = {
      "s/1.10.story.md": story("Draft"),
      "s/1.2.story.md": story("Approved"),
      "s/1.1.story.md": story("Ready for Review"),
    };
    expect(read(files, "s").order).toEqual({ "1.2.story.md": "", "1.10.story.md": "1.2.story.md" });
    expect(edits(files, "s/1.2.story.md")).toEqual({ "s/1.2.story.md": story("Ready for Review") });
  });

  test("GSD: plans with no summary, by depends_on and wave", () => {
    const { order, tasks } = read(GSD, ".planning");
    expect(order).toEqual({
      "02-02-PLAN.md": "",
      "02-03-PLAN.md": "02-02-PLAN.md",
      "02-04-PLAN.md": "02-02-PLAN.md 02-03-PLAN.md",
    });
    expect(tasks[0]).toMatchObject({ title: "Sign in", files: ["a.ts"], context: [`${PHASE}/02-RESEARCH.md`] });
  });

  test("GitHub: open issues that are no pull requests", () => {
    const { order, tasks } = read(ISSUES);
    expect(order).toEqual({ 2: "", 3: "2", 4: "2 3" });
    expect(tasks[1]?.issue).toEqual({ number: 3, url: "https://example.com/3" });
    expect(read({ "issues.json": '[{"number":1,"title":"a][{"}]\n[{"number":2,"title":"b"}]' }).tasks).toMatchObject([
      { title: "a][{" },
      { title: "b" },
    ]);
  });

  test.each([
    [{ "prd.json": '{"userStories": [\n{"id": "1",}]}' }, "prd.json:2: This is not valid JSON"],
    [{ "prd.json": '{"userStories": [\n\n{"id": "1"}]}' }, "prd.json:3: userStories.0.title is missing"],
    [
      { "prd.json": '{"userStories": [{"id":1,"title":"a"},\n{"id":1,"title":"b"}]}' },
      "prd.json:2: Two tasks have the id 1",
    ],
    [{ [TASKS]: '{"a":{"tasks":[]},"b":{"tasks":[]}}' }, "not the current one, master"],
    [{ "tasks.json": '{"tasks":[{"label":"build"}]}' }, "tasks.json is not Markdown, a Task Master"],
    [{ "sprint-status.yaml": "development_status:\n  a: b\n c: [\n" }, "sprint-status.yaml:3: This is not valid YAML"],
  ])("%j is refused", (files, message) => {
    expect(() => read(files)).toThrow(message);
  });
});

describe("marking done", () => {
  const once = (text: string, ...pairs: [string, string][]) =>
    pairs.reduce((all, [old, put]) => all.replace(old, put), text);
  const FIRST = "backlog/tasks/back-1 - A.md";
  const CASES: [string, Files, Record<string, string>][] = [
    ["plan.md#1", { "plan.md": PLAN }, { "plan.md": PLAN.replaceAll("[ ] **Step", "[x] **Step") }],
    ["tasks.md#T2", { "tasks.md": "- [X] T1 Café\n- [] T2 Thé\n" }, { "tasks.md": "- [X] T1 Café\n- [X] T2 Thé\n" }],
    [`${TASKS}#2`, TASK_MASTER, { [TASKS]: once(TASK_MASTER[TASKS], ["pending", "done"], ["review", "done"]) }],
    ["ralph/prd.json#US-1", RALPH, { "ralph/prd.json": once(RALPH["ralph/prd.json"], ["false", "true"]) }],
    [FIRST, BACKLOG, { [FIRST]: item("BACK-1", "Live", "updated_date: '2026-03-14 09:30'\n") }],
    [`${SPRINT}#1-3-refund`, BMAD, { [SPRINT]: once(BMAD[SPRINT], ["backlog", "review"], ["01-01", "03-14"]) }],
    [
      STORY,
      { ...BMAD, [STORY]: "# Story\nStatus: drafted\n" },
      {
        [STORY]: "# Story\nStatus: review\n",
        [SPRINT]: once(BMAD[SPRINT], ["ready-for-dev", "review"], ["01-01", "03-14"]),
      },
    ],
    ["issues.json#2", ISSUES, {}],
  ];
  const ENCODINGS: Record<string, (text: string) => Buffer> = {
    "UTF-8": (text) => Buffer.from(text),
    "a BOM and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    "Latin-1": (text) => Buffer.from(text, "latin1"),
    "UTF-16 LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };

  test.each(CASES)("%s: only its mark changes, in any encoding, and can be put back", (id, plain, expected) => {
    for (const [name, encode] of Object.entries(ENCODINGS)) {
      const encoded = (files: Files) =>
        Object.fromEntries(Object.entries(files).map(([path, text]) => [path, encode(String(text))]));
      const asFiles = (changes: { path: string; bytes: Buffer }[]) =>
        Object.fromEntries(changes.map(({ path, bytes }) => [path, bytes]));
      const [task, before] = [{ id, title: "" }, encoded(plain)];
      const changed = asFiles(markDone(task, readerOf(before), NOW));
      expect(changed, name).toEqual(encoded(expected));
      const after = { ...before, ...changed };
      expect({ ...after, ...asFiles(restoreMarks(task, readerOf(before), readerOf(after))) }, name).toEqual(before);
    }
  });

  test("a worker's other edits outlive the undoing of its own tick", () => {
    const [before, after] = ["- [ ] T1 a\n- [ ] T2 b\n", "Note\n\n- [x] T1 a\n- [x] T2 b\n"];
    const [edit] = restoreMarks(
      { id: "tasks.md#T1", title: "a" },
      readerOf({ "tasks.md": before }),
      readerOf({ "tasks.md": after }),
    );
    expect(String(edit?.bytes)).toBe("Note\n\n- [ ] T1 a\n- [x] T2 b\n");
  });

  test("a task is found again by its title, and a box with no id never by its place alone", () => {
    expect(edits({ "tasks.md": "- [ ] T1 New\n- [ ] T2 Old\n" }, "tasks.md#T1", "Old")).toEqual({
      "tasks.md": "- [ ] T1 New\n- [x] T2 Old\n",
    });
    expect(edits({ "tasks.md": "- [ ] New\n" }, "tasks.md#n1", "Old")).toEqual({});
  });

  test("a GSD plan gets a summary, unless its worker wrote one", () => {
    const id = `${PHASE}/02-02-PLAN.md`;
    const after = { ...GSD, ...edits(GSD, id, "Sign in") };
    expect(Object.keys(read(after, PHASE).order)).toEqual(["02-03-PLAN.md", "02-04-PLAN.md"]);
    expect(edits(after, id)).toEqual({});
  });
});

test("a damaged list is read or refused, and never crashes a reader", () => {
  let seed = 7;
  const below = (limit: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const scraps = [
    "",
    "\n",
    "null",
    "[",
    "]",
    "{",
    '"',
    "```",
    "- [ ] ",
    "### Task 2",
    ": ",
    "é",
    "\0",
    "---\n",
    "#",
    "1",
  ];
  for (const files of [
    { "plan.md": PLAN },
    { "tasks.md": PLAN },
    TASK_MASTER,
    RALPH,
    BACKLOG,
    BMAD,
    GSD,
    ISSUES,
  ] as Record<string, string>[]) {
    for (let round = 0; round < 150; round++) {
      const path = Object.keys(files)[below(Object.keys(files).length)] as string;
      const text = files[path] as string;
      const at = below(text.length);
      const damaged = {
        ...files,
        [path]: text.slice(0, at) + scraps[below(scraps.length)] + text.slice(at + below(12)),
      };
      try {
        const { tasks } = read(damaged, "");
        expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
        for (const task of tasks.slice(0, 1)) markDone(task, readerOf(damaged));
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
      }
    }
  }
});

test.each([
  ["T3", ["a/tasks.md#T003"]],
  ["t1", ["a/tasks.md#T1", "b/tasks.md#T1"]],
  ["b/T1", ["b/tasks.md#T1"]],
  ["#3", ["plan.md#3"]],
  ["BACK-1", ["backlog/tasks/back-1 - A.md"]],
  ["02-03", ["p/02-03-PLAN.md"]],
  ["bd", []],
])("the short id %s means %j", (written, expected) => {
  const ids = [
    "a/tasks.md#T1",
    "a/tasks.md#T003",
    "b/tasks.md#T1",
    "plan.md#3",
    "backlog/tasks/back-1 - A.md",
    "backlog/tasks/back-12 - B.md",
    "p/02-03-PLAN.md",
    "bd-1",
  ];
  expect(matchTaskIds(written, ids)).toEqual(expected);
});
