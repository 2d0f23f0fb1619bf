import { expect, test } from "vitest";
import { read } from "./in-memory.ts";

const list = (text: string) => read({ "f/tasks.md": text, "f/spec.md": "# Spec", "f/notes.md": "" });

const stories = (dependencies: string) => `# Tasks
## Phase 1: Foundational
- [ ] T1 Base
## Phase 2: User Story 1 - Pay
**Goal**: Take money
### Tests
- [ ] T2 [US1] Test
### Implementation
- [ ] T3 [US1] Pay
## Phase 3: User Story 2 - Refund (Priority: P2)
- [ ] T4 [US2] Refund
## Phase 4: User Story 3 - Report
- [ ] T5 [US3] Report
## Phase 5: Polish
- [ ] T6 Tidy
## Dependencies & Execution Order
${dependencies}
`;

test("stories run side by side after the foundation, and polish waits for all", () => {
  const { order, tasks } = list(stories(""));
  expect(order).toEqual({ T1: "", T2: "T1", T3: "T2", T4: "T1", T5: "T1", T6: "T3 T4 T5" });
  const story = { group: "f/tasks.md#Phase 2: User Story 1 - Pay", goal: "Take money", context: ["f/spec.md"] };
  expect(tasks.slice(1, 3)).toMatchObject([story, story]);
});

test.each([
  ["- **User Story 3 (P3)**: After Foundational (Phase 1) - Requires US1 but is independently testable", "T1 T3"],
  ["- **User Story 3 (P3)**: May integrate with US1/US2 but should be independently testable", "T1"],
  ["- **US3**: No dependencies on US1", "T1"],
  ["- US3 depends on US1 and can run in parallel with US2", "T1 T3"],
  ["- **US3**: Depends on User Stories 1 and 2", "T1 T3 T4"],
  ["- **Phase 4**: Depends on all previous phases", "T1 T3 T4"],
  ["- US2 must be complete before US3", "T1 T4"],
  ["- **US3**\n  - Depends on: US2", "T1 T4"],
  ["- 使用者故事 3: 可與 US1 整合但應可獨立測試", "T1"],
  ["- 用户故事 3：依赖 US2", "T1 T4"],
  ["| Story | Depends on | Independent of |\n|-|-|-|\n| US3 | US2 | US1 |", "T1 T4"],
  ["```\nUS1 → US3\n```", "T1 T3"],
  ["```\nPhase 1\n├── US1\n│   └── US3\n└── US2\n```", "T1 T3"],
  ["```\nUS2\n ↓\nUS3\n```", "T1 T4"],
  ["```\nPhase 3: US2     Phase 4: US3\n```", "T1"],
  ["```mermaid\ngraph TD\nA[1단계] --> B[US2: Refund]\nA --> C[4단계]\nB --> C\n```", "T1 T4"],
  ["- Or sequentially: US1 → US2 → US3", "T1"],
  ["- T3 blocks T5", "T1 T3"],
  ["- **US3**: Independent but pairs well with US1", "T1"],
  ["- **US3**: Independent but uses the model of US1", "T1 T3"],
  ["- US3 can proceed after P2", "T1 T4"],
])("with %j, the third story waits for %s", (words, expected) => {
  expect(list(stories(words)).order.T5).toBe(expected);
});

test("a story may wait for a later one, but not in a ring", () => {
  expect(list(stories("- US1: needs US3")).order.T2).toBe("T1 T5");
  expect(list(stories("- US1: needs US3\n- US3: needs US1")).order).toMatchObject({ T2: "T1", T5: "T1 T3" });
});

const KIRO = `- [ ] 1. Store
  - [ ] 1.1 Tables
  - [ ]* 1.2 Fuzzing
  - [ ] 1.3 Queries
- [ ] 2. Checkpoint - run the tests
- [ ] 3. Screens
  - [ ] 3.1 List
- [ ] 4. Final checkpoint
## Task Dependency Graph
`;

test.each([
  '{ "waves": [{ "id": 0, "tasks": ["1.1", "3.1"] }, { "id": 1, "tasks": ["1.2"] }, { "id": 2, "tasks": ["1.3"] }] }',
  '{ "waves": [["1.1", "3.1"], ["1.3"]] }',
])("Kiro's graph %s gives the waves, and only a checkpoint waits for a checkpoint", (graph) => {
  const { order, tasks, warnings } = list(`${KIRO}\`\`\`json\n${graph}\n\`\`\`\n`);
  expect(order).toEqual({ "1.1": "", "3.1": "", "1.3": "1.1 3.1", 2: "1.1 1.3", 4: "2 3.1" });
  expect(tasks.slice(0, 2).map(({ group }) => group)).toEqual(["f/tasks.md#1 Store", "f/tasks.md#1 Store"]);
  expect(warnings).toEqual([]);
});

test.each([
  ["实现（依赖 T1）", "T1"],
  ["Bauen [nach T1]", "T1"],
  ["Build (parallel with T1)", ""],
  ["Build (see T9)", ""],
])("a parallel task that says %j waits for %j", (words, expected) => {
  expect(list(`- [ ] T1 [P] a\n- [ ] T2 [P] ${words}\n`).order.T2).toBe(expected);
});

test.each([
  ["Create README.md in api/", ["api/README.md"]],
  ["Add `a.ts` and `b.ts` under `src/lib`", ["src/lib/a.ts", "src/lib/b.ts"]],
  ["Run `npm test` from `web/`, then fix web/a.ts", ["web/a.ts"]],
  ["Move `a.ts` from `old/`", ["a.ts", "old/"]],
  ["Update the README. Put it near the top of README.md", ["README.md"]],
  ["Use util.ts in src/main.ts", ["util.ts", "src/main.ts"]],
  ["Change `/Users/me/code/shop/f/a.ts`", ["f/a.ts"]],
])("the task %j declares %j", (words, files) => {
  expect(list(`- [ ] T1 ${words}\n`).tasks[0]?.files).toEqual(files);
});

test.each([
  ["an unclosed fence", "- [ ] T1 a\n\n```\n- [ ] T2 b\n", 3],
  ["a task heading with no box", "- [ ] T1 a\n\n### T2 b\n", 3],
  ["a box that is indented as code", "Text\n\n    - [ ] T1 a\n\n- [ ] T2 b\n", 3],
  ["a dependency on no task", "- [ ] T1 a\n- [ ] T2 b (depends on T7)\n", 2],
  ["a graph that is not JSON", "- [ ] 1. a\n## Task Dependency Graph\n```mermaid\ngraph TD\n```\n", 2],
  ["depends_on", "---\ndepends_on: other\n---\n- [ ] T1 a\n", 2],
])("%s is a warning with its line", (_, text, line) => {
  expect(list(text).warnings).toMatchObject([{ path: "f/tasks.md", line }]);
});

test("a heading may hold a whole bullet", () => {
  expect(list("### - [ ] T1 a\n### - [x] T2 b\n### - [ ] T3 c\n").order).toEqual({ T1: "", T3: "T1" });
});

test("a list that is saved inside a fence is read", () => {
  expect(list("````markdown\n# Tasks\n- [ ] T1 a\n```\n- [ ] T9 Example\n```\n````\n").order).toEqual({ T1: "" });
});

test("a forgotten parent and a checklist about the list are planned once nothing else is open", () => {
  const text = (mark: string) => `- [ ] 1. A\n  - [x] 1.1 B\n- [${mark}] 2. C\n## Validation Checklist\n- [ ] Ids\n`;
  expect(Object.keys(list(text(" ")).order)).toEqual(["2"]);
  expect(Object.keys(list(text("x")).order)).toEqual(["1", "n1"]);
});
