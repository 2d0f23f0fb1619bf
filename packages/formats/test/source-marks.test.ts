import { describe, expect, test } from "vitest";
import { restoreMarks } from "../src/internal.ts";
import { edits, type Files, read, readerOf } from "./in-memory.ts";

/** The files once their first open task is marked done. */
function afterFirst(files: Files, target?: string): Files {
  const [task] = read(files, target).tasks;
  return { ...files, ...edits(files, task?.id ?? "", task?.title) };
}

function restored(id: string, before: Files, after: Files): Files {
  const changes = restoreMarks({ id, title: "" }, readerOf(before), readerOf(after));
  return { ...after, ...Object.fromEntries(changes.map(({ path, bytes }) => [path, String(bytes)])) };
}

describe("a task heading with no boxes", () => {
  test.each([
    ["### Task 1: Rows\r\n", "### Task 1: Rows (done)\r\n"],
    ["### Task 1: Rows ###\n", "### Task 1: Rows (done) ###\n"],
    ["### 任务 1：导出\n- [ ]* Fuzz\n", "### 任务 1：导出 (done)\n- [ ]* Fuzz\n"],
  ])("%j is marked in its heading", (open, done) => {
    const [before, after] = [open, done].map((text) => ({ "plan.md": `${text}### Task 2: Rows` })) as [Files, Files];
    expect(afterFirst(before)).toEqual(after);
    expect(read(after).order).toEqual({ 2: "" });
    expect(edits(after, "plan.md#1", read(before).tasks[0]?.title)).toEqual({});
    expect(restored("plan.md#1", before, after)).toEqual(before);
    expect(read(afterFirst(after))).toMatchObject({ tasks: [], warnings: [] });
  });
});

describe("a list that is all ticked, with a status that says otherwise", () => {
  test.each([
    ["---\nstatus: 'active' # mine\n---\n", "---\nstatus: 'done' # mine\n---\n", 2],
    ["# Active work\n**Status:** Active | Owner: Bo\n", "# Active work\n**Status:** Done | Owner: Bo\n", 2],
    ["# Pay\n## Status\n\n🚧 In progress\n", "# Pay\n## Status\n\nDone\n", 2],
    ["# 支付\n状态：进行中\n", "# 支付\n状态：Done\n", 2],
  ])("%j gets a last task, which closes it", (open, done, line) => {
    for (const [path, body] of Object.entries({
      "tasks.md": "\n- [x] T1 a\n",
      "plan.md": "\n### Task 1: A\n- [x] a\n",
    })) {
      expect(read({ [path]: open + body })).toMatchObject({ order: { status: "" }, warnings: [{ line }] });
      expect(afterFirst({ [path]: open + body })).toEqual({ [path]: done + body });
      expect(read({ [path]: done + body })).toMatchObject({ tasks: [], warnings: [] });
    }
  });
});

describe("a task that Markdown does not see", () => {
  test.each([
    ["plan.md", "### Task 1: A\n\x1b[1m### Task 2: B\x1b[0m\n"],
    ["plan.md", "### Task 1: A\n### \x1b[32;1mTask 2\x1b[m: B\n"],
    ["plan.md", "### Task 1: A\n\u200b### Task 2: B\n"],
    ["tasks.md", "- [ ] 1 A\n\x1b[33m- [ ] 2 B\x1b[0m\n"],
    ["tasks.md", "- [ ] 1 A\n- [\t] 2 B\n"],
  ])("in %s, %j is planned with a warning, and can be marked", (path, text) => {
    const files = { [path]: text };
    expect(read(files)).toMatchObject({ tasks: [{ title: "A" }, { title: "B" }], warnings: [{ line: 2 }] });
    expect(Object.keys(read({ ...files, ...edits(files, `${path}#2`, "B") }).order)).toEqual(["1"]);
  });

  test.each([
    "### Task 1: A\n**Task 2: B**\n### Task 3: C\n",
    "### Task 1: A\n###Task 2: B\n",
    "# Plan\n**Task 1: A**\n\n**Task 2: B**\n",
  ])("%j is a warning", (text) => {
    expect(read({ "plan.md": text }).warnings).toMatchObject([{ line: 2 }]);
  });

  test("colours in a quoted log are no fault", () => {
    expect(read({ "plan.md": "### Task 1: A\n```\n\x1b[31m# fail\x1b[0m\n```\n" }).warnings).toEqual([]);
  });
});

test("a spec-kit project gets spec-kit's tick", () => {
  const files = { "tasks.md": "- [ ] T001 A\n", ".specify/templates/tasks-template.md": "" };
  expect(afterFirst(files)["tasks.md"]).toBe("- [X] T001 A\n");
});

describe("BMAD", () => {
  test.each([
    ["Status:\n\n## Story\n", "Status: Ready for Review\n\n## Story\n", 2],
    ["**Status:**\n", "**Status:** Ready for Review\n", 2],
    ["## Status\n\n## Story\n", "## Status\n\nReady for Review\n\n## Story\n", 2],
    ["\n## Story\n", "\nStatus: Ready for Review\n\n## Story\n", 1],
  ])("a story with %j is a warning, and gets its status", (open, done, line) => {
    const story = (text: string) => ({ "s/1.1.pay.md": `# Story 1.1\n${text}` });
    expect(read(story(open)).warnings).toMatchObject([{ line, message: expect.stringContaining("has no status") }]);
    expect(afterFirst(story(open))).toEqual(story(done));
  });

  test.each([
    ["", " review"],
    [' ""', ' "review"'],
    [" # soon", " review # soon"],
  ])("so is %j in the sprint file", (open, done) => {
    const sprint = (value: string) => ({
      "sprint-status.yaml": `development_status:\n  1-1-a:${value}\n  1-2-b: done\n`,
    });
    expect(read(sprint(open)).warnings).toMatchObject([{ line: 2, message: expect.stringContaining("has no status") }]);
    expect(afterFirst(sprint(open))).toEqual(sprint(done));
    expect(restored("sprint-status.yaml#1-1-a", sprint(open), sprint(done))["sprint-status.yaml"]).not.toContain(
      "review",
    );
  });

  test("last_updated keeps BMAD's form, and a story's build spec is its context", () => {
    const sprint = (stamp: string, status: string) =>
      `last_updated: ${stamp}\ndevelopment_status:\n  1-1-a: ${status}\n`;
    const files = { "sprint-status.yaml": sprint("01-31-2026 21:05", "backlog"), "spec-1-1-other.md": "" };
    expect(read(files).tasks[0]?.context).toEqual(["spec-1-1-other.md"]);
    expect(afterFirst(files)["sprint-status.yaml"]).toBe(sprint("03-14-2026 09:30", "review"));
  });

  const STORIES = {
    "pay/SPEC.md": "# Pay",
    "pay/glossary.md": "# Words",
    "pay/stories.yaml":
      '- id: "9"\n  title: Cart\n- id: "2"\n  title: Pay\n- id: "3"\n  title: Give refunds\n  done_checkpoint: true\n',
    "pay/stories/9-cart.md": "---\nstatus: 'done'\n---\n",
    "pay/stories/2-pay.md": "---\nstatus: 'draft' # or done\n---\n",
  };

  test("stories.yaml gives the order, and each story's file its status", () => {
    expect(read(STORIES, "pay")).toMatchObject({ order: { "2-pay.md": "", 3: "2-pay.md" }, warnings: [{ line: 5 }] });
    const after = afterFirst(afterFirst(STORIES, "pay"), "pay");
    expect(after).toEqual({
      ...STORIES,
      "pay/stories/2-pay.md": "---\nstatus: 'done' # or done\n---\n",
      "pay/stories/3-give-refunds.md": '---\ntitle: "Give refunds"\nstatus: done\n---\n',
    });
    expect(read(after, "pay").tasks).toEqual([]);
  });

  test.each(["- id: 1\n  title: B\n", "- id: ../2\n  title: B\n", "- id: 2\n"])("the story %j is refused", (entry) => {
    const files = { ...STORIES, "pay/stories.yaml": `- id: 1\n  title: A\n${entry}` };
    expect(() => read(files, "pay")).toThrow("pay/stories.yaml:3:");
  });
});

describe("GSD", () => {
  const PHASE = ".planning/phases/01-pay";
  const plan = (front: string) => `---\n${front}\n---\n<objective>\nPay\n</objective>\n`;

  test("depends_on outranks a wave that contradicts it", () => {
    const files = {
      [`${PHASE}/01-01-PLAN.md`]: plan('wave: 1\ndepends_on: ["01-02"]\nfiles-modified: [a.ts]'),
      [`${PHASE}/01-02-PLAN.md`]: plan("wave: 2\nrequirements: [PAY-1]"),
    };
    const { order, tasks } = read(files, PHASE);
    expect(order).toEqual({ "01-01-PLAN.md": "01-02-PLAN.md", "01-02-PLAN.md": "" });
    expect(tasks[0]?.files).toEqual(["a.ts"]);
    expect(edits(files, `${PHASE}/01-02-PLAN.md`)[`${PHASE}/01-02-SUMMARY.md`]).toContain(
      'requirements-completed: ["PAY-1"]',
    );
  });

  test("a plan under another name is a warning, until it has a summary", () => {
    const files = {
      [`${PHASE}/1-PLAN-01-cards.md`]: plan("wave: 1"),
      [`${PHASE}/01-PLAN-OUTLINE.md`]: plan("wave: 1"),
    };
    expect(read(files, PHASE).warnings).toMatchObject([{ path: `${PHASE}/1-PLAN-01-cards.md` }]);
    expect(read({ ...files, [`${PHASE}/1-SUMMARY-01.md`]: "" }, PHASE).warnings).toEqual([]);
  });
});

test("a ralph story that needs a later one is a warning", () => {
  const story = (id: number, dependsOn: number[]) => JSON.stringify({ id, title: "A", priority: id, dependsOn });
  const prd = `{"userStories": [\n${story(1, [2])},\n${story(2, [])},\n${story(3, [1])}]}`;
  expect(read({ "prd.json": prd }).warnings).toMatchObject([{ line: 2 }]);
});

describe("GitHub issues", () => {
  const url = (number: number) => `https://example.com/o/r/issues/${number}`;
  const issues = (second: object, first: object = {}) =>
    read({
      "issues.json": JSON.stringify([
        { number: 1, title: "A", body: "", url: url(1), ...first },
        { number: 2, title: "B", body: "", url: url(2), ...second },
      ]),
    });

  test.each([
    [{ body: "- Requires: #1 (the map)" }, {}],
    [{ body: "**Prerequisite:** **Issue #1**" }, {}],
    [{ body: `Depends on ${url(1)}` }, {}],
    [{ body: `Blocked by [#1](${url(1)})` }, {}],
    [
      {
        blockedBy: {
          nodes: [
            { number: 1, state: "OPEN" },
            { number: 7, state: "CLOSED" },
          ],
        },
      },
      {},
    ],
    [{}, { body: "Blocks: #2" }],
  ])("%j waits for %j", (second, first) => {
    expect(issues(second, first)).toMatchObject({ order: { 1: "", 2: "1" }, warnings: [] });
  });

  test.each([
    ["Esta issue depende da #1", 1],
    ["It depends on the map from #1", 1],
    ["It does not depend on #1", 0],
    ["Like #1", 0],
  ])("%j is no order, and gives %i warnings", (body, count) => {
    const { order, warnings } = issues({ body });
    expect([order[2], warnings.length]).toEqual(["", count]);
  });

  test("an export with no texts is a warning", () => {
    expect(issues({ body: undefined }, { body: undefined }).warnings).toHaveLength(1);
  });
});
