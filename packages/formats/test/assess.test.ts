import { expect, test } from "vitest";
import { assessOwnSigns, classifyStatus, numberOf, readOutline } from "../src/internal.ts";

function own(path: string, files: Record<string, string>) {
  const isBundle = !(path in files);
  const specs = Object.keys(files)
    .filter((each) => each === path || (each.startsWith(`${path}/`) && each.endsWith(".md")))
    .map((each) => ({ path: each, outline: readOutline(files[each]) }));
  const list = (folder: string) =>
    Object.keys(files).flatMap((each) => (each.startsWith(`${folder}/`) ? each.slice(folder.length + 1) : []));
  return assessOwnSigns({ path, isBundle, specs }, { files: { read: (each) => files[each] ?? null, list } });
}

test.each([
  ["Done", "done"],
  ["✅ COMPLETE (March)", "done"],
  ["100% complete", "done"],
  ["Complete - 53/53 passing", "done"],
  ["Completed 3/12/2025", "done"],
  ["已完成", "done"],
  ["60% complete", "active"],
  ["Complete (3 of 5)", "active"],
  ["Partially implemented", "active"],
  ["in_progress", "active"],
  ["Ready for review", "active"],
  ["To Do", "waiting"],
  ["Not implemented", "waiting"],
  ["Superseded by 004", "dropped"],
  ["Living document", "standing"],
  ["Draft", "draft"],
  ["Complete for phase 1", null],
  ["Complete, ready for implementation", null],
  ["Done | In progress | Draft", null],
  ["Approved", null],
  ["OpenAPI first", null],
])("the status %j is %s", (status, kind) => {
  expect(classifyStatus(status)).toBe(kind);
});

test.each([
  ["---\nstatus: completed\n---\n# A\n", "done"],
  ["+++\nstatus = 'done'\n+++\n# A\n", "done"],
  ["# A\r\n\r\n**Status:** Done\r\n\r\n- [x] a\r\n", "done"],
  ["# A\n\n| Owner | Status |\n|---|---|\n\n| Status | Shipped |\n", "done"],
  ["# A\n\n**Status:**\u00a0In\u00a0progress\n", "live"],
  ["# A\n\n## Status\n\nImplemented\n", "done"],
  ["# A\n\n**Date:** 1 May · **Status:** Done\n", "done"],
  ["# A\n\n**状态**：已完成\n", "done"],
  ["# A\n\n> **Superseded** by the second plan.\n\n- [ ] a\n", "done"],
  ["---\nstatus: done\n---\n- [ ] a\n- [ ] b\n", "done"],
  ["**Status:** Done\n\n- [x] a\n- [x] b\n- [ ] Open the pull request\n", "done"],
  ["# A\n\n## Phase 1\n\nStatus: Done\n\n## Phase 2\n", "unknown"],
  ["**Status:** Done\n\n- [x] a\n- [ ] b\n", "unknown"],
  ["**Status:** active\n\n- [x] a\n", "unknown"],
  ["- [ ] a\n", "unknown"],
  ["- [x] a\n- [ ] b\n", "live"],
  ["---\narchived: false\nstatus: To Do\n---\n", "live"],
  ["---\narchived: 2025-01-01\n---\n- [ ] a\n", "archived"],
  ["# ADR: Use a queue\n\n## Status\nAccepted\n", "reference"],
  ["# Wire format\n\nLast verified: 2025-01-01\n", "reference"],
  ["---\nkeep: true\n---\n- [x] a\n", "reference"],
])("%j is %s by its own signs", (text, verdict) => {
  expect(own("specs/a.md", { "specs/a.md": text }).verdict).toBe(verdict);
});

test("an open box in a task list is never finished, though chores alone make it nearly done", () => {
  const list = (last: string) => own("specs/001-a", { "specs/001-a/tasks.md": `- [x] a\n- [x] b\n- [ ] ${last}\n` });
  expect(list("T3 Open the pull request")).toMatchObject({ finished: false, nearlyDone: true });
  expect(list("T3 Update the exports if needed")).toMatchObject({ finished: false, nearlyDone: true });
  expect(list("T3 Add a manual override")).toMatchObject({ verdict: "live", nearlyDone: false });
});

test("a plan's ticked gates do not finish a bundle that has no tasks yet", () => {
  const files = { "specs/001-a/spec.md": "# A\n", "specs/001-a/plan.md": "- [x] Follows the constitution\n" };
  expect(own("specs/001-a", files).finished).toBe(false);
});

test("a record can be finished, and is closed only then", () => {
  const record = (text: string) => own("rfcs/0001-a.md", { "rfcs/0001-a.md": text });
  expect(record("- [ ] a\n")).toMatchObject({ verdict: "reference", closed: false });
  expect(record("- [x] a\n")).toMatchObject({ verdict: "reference", closed: true });
});

const PHASE = ".planning/phases/01-a";
const [PLAN, SUMMARY] = [`${PHASE}/01-01-PLAN.md`, `${PHASE}/01-01-SUMMARY.md`];
const STORY = "_bmad-output/implementation-artifacts/1-2-login.md";
const SPRINT = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const TRACK = "conductor/tracks/login_20260101";

test.each([
  [PHASE, { [PLAN]: "- [ ] a", [SUMMARY]: "" }, "done"],
  [PLAN, { [PLAN]: "- [ ] a", [SUMMARY]: "" }, "done"],
  [PHASE, { [PLAN]: "", [SUMMARY]: "", [`${PHASE}/01-02-PLAN.md`]: "" }, "live"],
  [PHASE, { [PLAN]: "", [SUMMARY]: "", [`${PHASE}/01-VERIFICATION.md`]: "---\nstatus: gaps_found\n---\n" }, "live"],
  [PHASE, { [PLAN]: "", ".planning/ROADMAP.md": "- [x] **Phase 1: A**\n" }, "done"],
  [PHASE, { [PLAN]: "", ".planning/ROADMAP.md": "- [x] **Phase 1: An earlier one**\n" }, "live"],
  [STORY, { [STORY]: "Status: review\n", [SPRINT]: "development_status:\n  1-2-login: done\n" }, "done"],
  [STORY, { [STORY]: "Status: done\n", [SPRINT]: "development_status:\n  1-2-login: review\n" }, "live"],
  [
    "_bmad-output/planning-artifacts/prd.md",
    { "_bmad-output/planning-artifacts/prd.md": "Status: complete" },
    "reference",
  ],
  ["backlog/tasks/t-1.md", { "backlog/tasks/t-1.md": "---\nstatus: 'Done'\n---\n- [x] a\n- [ ] b\n" }, "done"],
  ["backlog/tasks/t-1.md", { "backlog/tasks/t-1.md": "---\nstatus: QA\n---\n- [x] a\n" }, "live"],
  [
    TRACK,
    { [`${TRACK}/plan.md`]: "", "conductor/tracks.md": "## [x] Track: A\n[a](./tracks/login_20260101/)" },
    "done",
  ],
  [TRACK, { [`${TRACK}/plan.md`]: "", [`${TRACK}/metadata.json`]: '{"status": "in_progress"}' }, "live"],
  [".taskmaster/docs/prd.md", { ".taskmaster/docs/prd.md": "Status: done" }, "reference"],
  ["agent-os/product/roadmap.md", { "agent-os/product/roadmap.md": "- [x] a" }, "reference"],
])("%s, by its tool's sign (%#)", (path, files, verdict) => {
  expect(own(path, files).verdict).toBe(verdict);
});

test.each([
  ["specs/001-a", 1],
  ["specs/1000-a", 1000],
  ["specs/12345-a", 12345],
  ["specs/2025-01-01-a", null],
  ["specs/2026-roadmap", null],
])("%s has the number %s", (path, number) => {
  expect(numberOf(path)).toBe(number);
});

test("any text gives a verdict, and the same one with CRLF", () => {
  const pieces = [
    "---\n",
    "status: ",
    "**Status:** ",
    "done",
    "60%",
    "- [x] ",
    "- [ ] ",
    "\n",
    "## ",
    "| ",
    "> ",
    "a/b.ts",
    "```",
    "✅",
  ];
  let seed = 7;
  const next = () => {
    seed = (seed * 48271) % 2147483647;
    return seed;
  };
  for (let round = 0; round < 500; round++) {
    const text = Array.from({ length: next() % 30 }, () => pieces[next() % pieces.length]).join("");
    const saved = text.replaceAll("\n", "\r\n");
    expect(own("a.md", { "a.md": saved }), JSON.stringify(text)).toEqual(own("a.md", { "a.md": text }));
  }
  for (const piece of [" ", "a.ts", "/", "| ", "#", "*"])
    expect(own("a.md", { "a.md": piece.repeat(200_000) }).verdict).toBe("unknown");
});
