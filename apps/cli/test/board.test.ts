import { emptyRun, reduceRun } from "@squad/run";
import { expect, test } from "vitest";
import { board, inOrder } from "../src/commands/run/board.ts";
import { render } from "../src/output/render.ts";

const agents = [
  { name: "ada", program: "claude" },
  { name: "bo", program: "codex" },
];

function momentAfter(size, steps, seconds = 5) {
  const tasks = Array.from({ length: size }, (_, index) => ({
    ...{ id: `T${index + 1}`, title: `Title ${index + 1}`, key: `${index}`, files: [], group: null, priority: 2 },
    ...{ dependsOn: index === 5 ? ["T1"] : [], preferredAgent: null, routed: false, hold: null },
  }));
  const rules = { ...emptyRun("").rules, verifies: true, wait: 60_000, budget: { usd: 5 } };
  const all = [
    { type: "planned", tasks, removed: [] },
    { type: "started", version: 1, targets: [], branch: "b", base: "", tip: "", rules, remembered: {}, agents },
    ...steps,
  ];
  const events = all.map((step, index) => ({ ...step, seq: index + 1, at: 1000 }));
  return { run: reduceRun(emptyRun("run"), events), now: 1000 + seconds * 1000, short: (id) => id };
}

const start = (task, agent) => ({ type: "attempt-started", task, agent, builtOn: [], session: null });
const STEPS = [
  ...["T3", "T4"].flatMap((task) => [
    start(task, "ada"),
    { type: "delivered", task, onlyTests: false, remark: null },
    { type: "queued", task, approvedBy: null },
  ]),
  { type: "batch-stacked", units: [["T3"]], commits: ["c"] },
  start("T1", "bo"),
  { type: "activity", task: "T1", activity: { kind: "tool", text: "Bash npm\ntest \x1b[2J" } },
  start("T5", "ada"),
  { type: "used", task: "T5", agent: "ada", usage: { inputTokens: 1000, outputTokens: 200, costUsd: 0.42 } },
  { type: "asked", task: "T5", question: "Which language?" },
  { type: "limited", task: "T2", program: "claude", until: 601_000 },
];
const shown = (moment, room, picked = inOrder(moment)[0]) => render(board(moment, picked, room), {}).split("\n");

test("the board has each task's stage, with what needs a person first", () => {
  expect(shown(momentAfter(6, STEPS), { columns: 100, rows: 30 })).toEqual([
    "0 of 6 merged, 5s, 1,200 tokens, $0.42, budget $5",
    "> T5  asking     ada  5s   Which language?",
    "  T1  working    bo   5s   Bash npm test \\u001b[2J",
    "  T3  verifying  ada  5s   Title 3",
    "  T4  queued     ada  5s   Title 4",
    "  T2  waiting              for its turn: Title 2",
    "  T6  waiting              after T1: Title 6",
    expect.stringMatching(/^claude is at a usage limit until .* \(in 9m\)\.$/),
    "Queue: verifying T3; next T4",
    "T5: Title 5",
  ]);
});

test("an agent that gives no sign for two minutes is marked", () => {
  expect(shown(momentAfter(6, STEPS, 130), { columns: 100, rows: 30 })[2]).toContain("silent for 2m: Bash npm test");
});

test("a cost names the programs that it leaves out, and is never rounded to nothing", () => {
  const used = (agent, costUsd) => ({
    type: "used",
    task: "T1",
    agent,
    usage: { inputTokens: 5, outputTokens: 0, costUsd },
  });
  const moment = momentAfter(1, [used("ada", 0.001), used("bo", null)]);
  expect(shown(moment, { columns: 100, rows: 30 })[0]).toContain("10 tokens, under $0.01 (no cost from codex)");
});

test("any room is kept to, and the picked task is always in it", () => {
  const moment = momentAfter(40, STEPS);
  for (const columns of [5, 30, 120])
    for (const rows of [1, 2, 3, 5, 8, 50])
      for (const picked of moment.run.tasks.filter((_, index) => index % 13 === 0)) {
        const lines = shown(moment, { columns, rows }, picked);
        expect(lines.length).toBeLessThanOrEqual(rows);
        expect(lines.filter((line) => line.startsWith(`> ${picked.id} `))).toHaveLength(1);
      }
});
