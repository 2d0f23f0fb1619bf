import { markDone } from "@squad/formats/internal";
import { expect, test } from "vitest";
import { idsOf, tempTeam } from "./temp-team.ts";

const planOf = async (text: string | Uint8Array, all = false) =>
  (await tempTeam({ "x/tasks.md": text })).plan(["x/tasks.md"], { all });

const tickTask = (text: string, id: string) =>
  markDone({ id: `tasks.md#${id}`, title: "" }, (path) =>
    path === "tasks.md" ? Buffer.from(text) : null,
  )[0]?.bytes.toString() ?? text;

const SPEC_KIT = `# Tasks
- [P] can run in parallel

## Phase 1
- [ ] T001 Lay out the project
- [x] T002 Add the linter
- [ ] T003 [P] [US1] Add the model in src/user.py
- [ ] T004 [P] Add the routes
  - in \`src/routes.py\`
- [ ] T005 [P] Hash passwords in user.py

## Phase 2
- [ ] T006 [P] Write docs/a.md (depends on T007)
- [ ] T007 [P] Write docs/b.md

\`\`\`
- [ ] T099 An example
\`\`\`
`;

test("spec-kit: a sequence, with marked neighbours side by side unless they share a file", async () => {
  const plan = await planOf(SPEC_KIT);
  expect(idsOf(plan)).toEqual([["T001"], ["T003", "T004"], ["T005"], ["T007"], ["T006"]]);
  expect(plan.waves[1]).toMatchObject([
    { id: "x/tasks.md#T003", title: "[US1] Add the model in src/user.py", dependsOn: ["x/tasks.md#T001"] },
    { files: ["src/routes.py"] },
  ]);
  expect(idsOf(await planOf(SPEC_KIT, true))[1]).toEqual(["T002"]);
});

test.each([
  ["CRLF", SPEC_KIT.replaceAll("\n", "\r\n")],
  ["no-break spaces", SPEC_KIT.replaceAll(" ", "\u00a0")],
  ["a BOM", `\uFEFF${SPEC_KIT}`],
  ["UTF-16", Buffer.from(`\uFEFF${SPEC_KIT}`, "utf16le")],
  ["stars, tabs and bold ids", SPEC_KIT.replace(/^- \[(.)\] (T\d+)/gm, "* [$1] **$2**").replace("  - in", "\t- in")],
  ["blank lines", SPEC_KIT.replaceAll("\n", "\n\n")],
])("a list with %s gives the same plan", async (_, text) => {
  expect(await planOf(text)).toEqual(await planOf(SPEC_KIT));
});

const KIRO = `- [ ] 1. Storage
- [ ] 1.1 (P) Tables
  - _Requirements: 2.1, 3_
- [ ] 1.2 (P) Queries
- [ ]* 1.3 Fuzzing
- [ ] 2. Screens
  - [ ] 2.1 (P) List
    - _Depends: 2.2, 1_
  - [ ] 2.2 (P) Form
- [ ] 3. Release
  - [ ]* 3.1 Announce
`;

test("Kiro: parents are groups, optional tasks are left out, and requirements are not tasks", async () => {
  expect(idsOf(await planOf(KIRO))).toEqual([["1.1", "1.2"], ["2.2"], ["2.1"], ["3"]]);
});

test("boxes with no id or with one id each get their own", async () => {
  const plan = await planOf("## 1. A\n- [ ] 1.1 One\n- [ ] 1.1 Two\n- [ ] Three\n- [ ] Four\n");
  expect(idsOf(plan)).toEqual([["1.1"], ["1.1-2"], ["n1"], ["n2"]]);
});

test("a heading with a box is a task, and holds what is below it", async () => {
  const text =
    "## A\n### [x] 1 Done\n### [ ] 2 (P) Model\nIn `src/a.ts`.\n### [ ] 3 (P) View\n## B\nSee src/b.ts\n### [ ] 4 Ship\n- [ ] Tag\n";
  const plan = await planOf(text);
  expect(idsOf(plan)).toEqual([["2", "3"], ["n1"]]);
  expect(plan.waves[0]?.map(({ files }) => files)).toEqual([["src/a.ts"], []]);
  expect(tickTask(text, "2")).toBe(text.replace("[ ] 2", "[x] 2"));
});

test("a list with no boxes is named, unless it is one of a folder", async () => {
  const t = await tempTeam({ "x/a/tasks.md": "1. One\n", "x/b/tasks.md": "- [ ] T1 Two\n" });
  await expect(t.plan(["x/a/tasks.md"])).rejects.toThrow("x/a/tasks.md:1: It has no boxes");
  await expect(t.plan(["x/a"])).rejects.toThrow("x/a/tasks.md:1: It has no boxes");
  expect(idsOf(await t.plan(["x"]))).toEqual([["T1"]]);
});

test("headings are tasks, unless the boxes have ids of their own", async () => {
  const headings = "### T001: Model\n- [ ] It compiles\n### T002 [P]: View\nIn `src/view.ts`.\n";
  expect(idsOf(await planOf(headings))).toEqual([["T001"], ["T002"]]);

  expect(idsOf(await planOf("## T1 Model\n- [ ] Tables\n## T2 View\n- [ ] Form\n"))).toEqual([["T1"], ["T2"]]);
  expect(idsOf(await planOf("- [ ] T1 Model\n## Notes\n### T1: Model\nKeep it small.\n"))).toEqual([["T1"]]);
});

test("boxes that explain or check a numbered list are not tasks", async () => {
  const aside = "## Validation Checklist\n- [ ] Ids are unique\n### Order\n- [ ] Tests come first\n";
  const list = `# Criteria editor\n## Task Format\n- [ ] X.X What\n## Work\n- [ ] T1 Model\n${aside}## Later\n- [ ] Tidy\n`;
  expect(idsOf(await planOf(list))).toEqual([["T1"], ["n4"]]);
  expect(idsOf(await planOf(aside))).toEqual([["n1"], ["n2"]]);
});

test("ids may have letters, and a star after one makes its task optional", async () => {
  const plan = await planOf("- [ ] **TB01** A\n- [ ] TASK-2 B\n- [ ] 3.1* C\n- [ ] *3.2* D\n- [ ] TS5 upgrade\n");
  expect(idsOf(plan)).toEqual([["TB01"], ["TASK-2"], ["3.2"], ["n1"]]);
});

test("a title goes on over wrapped lines, up to a bullet or a label", async () => {
  const plan = await planOf("- [ ] T1 Add the\n  model\n  - Small\n- [ ] T2 View\n  **File**: `a.ts`\n");
  expect(plan.waves.flat().map(({ title }) => title)).toEqual(["Add the model", "View"]);
});

test.each([
  ["\n  - **Dependencies**: T1 (model), T2", ["T1", "T2"]],
  ["\n  **Depends on**: T1-T2", ["T1", "T2"]],
  ["\n  - Blocked by: [T2]", ["T2"]],
  [", after T1 and T2", ["T1", "T2"]],
  [" (requires T1)", ["T1"]],
  ["\n  - Dependencies: none, beside T2", []],
  [", to be checked after T4", []],
])("a parallel task that says %j waits for %j", async (words, expected) => {
  const plan = await planOf(`- [ ] T1 [P] a\n- [ ] T2 [P] b\n- [ ] T3 [P] c${words}\n- [ ] T4 d\n`);
  const third = plan.waves.flat().find(({ id }) => id.endsWith("T3"));
  expect(third?.dependsOn).toEqual(expected.map((id) => `x/tasks.md#${id}`));
});

test("a sub-task that names its own group does not wait for it", async () => {
  const plan = await planOf("- [ ] T1 Model\n  - [ ] T1.1 Tables, to be checked after T1\n  - [ ] T1.2 Queries\n");
  expect(idsOf(plan)).toEqual([["T1.1"], ["T1.2"]]);
});

test("a document that tasks only cite does not keep them apart", async () => {
  const plan = await planOf(
    "- [ ] T1 [P] Add src/a.ts per design.md\n- [ ] T2 [P] Add src/b.ts (see [design.md](design.md))\n" +
      "- [ ] T3 [P] Add src/c.ts as described in `design.md`\n  **Reference**: design.md\n",
  );
  expect(plan.waves[0]?.map(({ files }) => files)).toEqual([["src/a.ts"], ["src/b.ts"], ["src/c.ts"]]);
});

test("neither a branch nor a file that is only read is a task's file", async () => {
  const plan = await planOf(
    "- [ ] T1 [P] Create branch `feature/login` and Login.cshtml\n" +
      "- [ ] T2 [P] On the `fix/ids` branch, read `src/old.ts`, then add mark-as-read src/new.ts\n",
  );
  expect(plan.waves[0]?.map(({ files }) => files)).toEqual([["Login.cshtml"], ["src/new.ts"]]);
});

test("a box with another sign is planned and can be ticked, and a tick mark closes one", async () => {
  const list = "- [✓] T1 Done\n- [!] T2 Blocked [P]\n- [⏳] T3 Waiting\n### [>] T4 Put off\n";
  expect(idsOf(await planOf(list))).toEqual([["T2"], ["T3"], ["T4"]]);
  expect(["T2", "T3", "T4"].reduce(tickTask, list)).toBe(list.replace(/\[[!⏳>]\]/gu, "[x]"));
});

test("a range waits for every task in it", async () => {
  const plan = await planOf("- [ ] T1 [P] a [depends on T2-T4]\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n- [ ] T4 [P] d\n");
  expect(plan.waves[1]?.[0]?.dependsOn).toHaveLength(3);
});

test("ticking changes only the box, and that of a group which it completes", () => {
  const text = KIRO.replaceAll("\n", "\r\n");
  const once = tickTask(text, "1.1");
  expect(once).toBe(text.replace("[ ] 1.1", "[x] 1.1"));
  expect(tickTask(once, "1.2")).toBe(once.replace("[ ] 1.2", "[x] 1.2").replace("[ ] 1. ", "[x] 1. "));
});

test("an edited list counts as it now stands", async () => {
  const t = await tempTeam({ "tasks.md": "- [x] T1 Done\n- [ ] T2 Kept\n- [ ] T3 Old\n- [ ] T4 Dropped\n" });
  await t.applyPlan(["tasks.md"]);
  for (const id of ["T2", "T3"]) await t.tasks.close(`tasks.md#${id}`);
  t.project.write("tasks.md", "- [ ] T1 Done\n- [ ] T2 Kept\n- [ ] T3 New\n");
  expect(idsOf(await t.applyPlan(["tasks.md"]))).toEqual([["T1"], ["T3"]]);
  const tasks = (await t.tasks.list()).map(({ title, status }) => `${title} ${status}`);
  expect(tasks).toEqual(["Kept closed", "New open", "Done open"]);
  expect(await t.tasks.list({ ready: true })).toMatchObject([{ title: "Done" }]);
});

test("a claim never passes to another box when the list is renumbered", async () => {
  const t = await tempTeam({ "tasks.md": "- [ ] Model\n" });
  await t.applyPlan(["tasks.md"], { agents: ["ada"] });
  t.project.write("tasks.md", "- [ ] Schema\n- [ ] Model\n");
  await expect(t.applyPlan(["tasks.md"])).rejects.toThrow("tasks.md#n1 is claimed, but its box is now tasks.md#n2");
  expect(await t.tasks.list()).toMatchObject([{ title: "Model", assignee: "ada" }]);
  await t.tasks.reopen("n1");
  expect(idsOf(await t.applyPlan(["tasks.md"]))).toEqual([["n1"], ["n2"]]);
});

const WITH_STEPS = `- [ ] 1. Accounts
  - _Requirements: 1.1_
  - [ ] 1.1 Store passwords
    - Hash them in \`src/vault.py\`
    - [ ] 1.1.1 Test the hashes in \`test/vault.py\`
- [ ] 2. Sign in

  - Draw the form

- [ ] 2.1 Test the form
`;

test("a box with steps of its own is a task, before its sub-tasks", async () => {
  const plan = await planOf(WITH_STEPS);
  expect(idsOf(plan)).toEqual([["1.1"], ["1.1.1"], ["2"], ["2.1"]]);
  expect(plan.waves.slice(0, 2).flat()).toMatchObject([{ files: ["src/vault.py"] }, { files: ["test/vault.py"] }]);
  const once = tickTask(WITH_STEPS, "1.1");
  expect(once).toBe(WITH_STEPS.replace("[ ] 1.1 ", "[x] 1.1 "));
  expect(idsOf(await planOf(once))[0]).toEqual(["1.1.1"]);
  expect(tickTask(once, "1.1.1")).toBe(WITH_STEPS.replaceAll("[ ] 1.", "[x] 1."));
  expect(idsOf(await planOf(WITH_STEPS.replace("[ ] 2.1", "[x] 2.1")))).toEqual([["1.1"], ["1.1.1"]]);
});

test.each(["Phase 2: Filter by criteria", "Profile completeness", "3. Email format validation"])(
  "boxes under the heading %j are work",
  async (heading) => {
    expect(idsOf(await planOf(`- [ ] T1 Model\n## ${heading}\n- [ ] View\n`))).toEqual([["T1"], ["n1"]]);
  },
);

test.each([
  ["Add\n  - Read model: create `src/view.ts`", ["src/view.ts"]],
  ["Add\n  - Requirements: pin flask in `requirements.txt`", ["requirements.txt"]],
  ["Add\n  - References: list them in `docs/refs.md`", ["docs/refs.md"]],
  ["Add src/a.ts\n  - _Requirements: 1.1 of spec.md_\n  - _Leverage: src/b.ts, src/c.ts_", ["src/a.ts"]],
  ["Read `src/a.ts` and split it, with test/a.ts", ["src/a.ts", "test/a.ts"]],
  ["新建useCart.ts并在src/app.vue中调用", ["useCart.ts", "src/app.vue"]],
  ["src/a.tsにテストを追加し、src/b.ts를 수정", ["src/a.ts", "src/b.ts"]],
  ["更新 docs/设计v2.md 和 `api设计.md`", ["docs/设计v2.md", "api设计.md"]],
])("the task %j changes %j", async (words, files) => {
  expect((await planOf(`- [ ] T1 ${words}\n`)).waves[0]?.[0]?.files).toEqual(files);
});
