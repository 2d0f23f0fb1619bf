import { expect, onTestFinished, test, vi } from "vitest";
import { Turn } from "../src/sdk/turn.ts";

// The runtime gives this order about once in 500 turns on a busy machine, which is too seldom to wait for.
const ANSWER = ["assistant.turn_start", "assistant.message", "assistant.idle"];
const resultOf = (result) => ({ type: "tool.execution_complete", data: { result } });
const STARTED = resultOf({ content: "<command started in background with shellId: 2>" });
const ENDED = resultOf({
  content: "<shellId: 2 completed with exit code 0>",
  contents: [{ type: "shell_exit", shellId: "2" }],
});
const IDLE_TOO_EARLY = ["user.message", STARTED, ...ANSWER, "session.idle"];

function turnAfter(events) {
  vi.useFakeTimers();
  const turn = new Turn({ responseTimeout: 60_000, maxSteps: 10 }, {}, () => {});
  onTestFinished(() => {
    turn.end();
    vi.useRealTimers();
  });
  const follow = (more) => {
    for (const each of more) turn.follow(typeof each === "string" ? { type: each, data: { content: "" } } : each);
  };
  follow(events);
  return { turn, follow };
}

test("a turn goes on if the end of a background command is told just after the session fell idle", () => {
  const { turn, follow } = turnAfter([...IDLE_TOO_EARLY, "system.notification"]);
  vi.advanceTimersByTime(10_000);
  expect(turn.isOver).toBe(false);
  follow([ENDED, ...ANSWER, "session.idle"]);
  expect([turn.isOver, turn.fault]).toEqual([true, undefined]);
});

test("it ends if no such notice comes", () => {
  const { turn } = turnAfter(IDLE_TOO_EARLY);
  vi.advanceTimersByTime(10_000);
  expect([turn.isOver, turn.fault]).toEqual([true, undefined]);
});
