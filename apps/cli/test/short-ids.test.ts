import { shortener } from "@squad/words";
import { expect, test } from "vitest";

test.each([
  [
    ["specs/a/tasks.md#T1", "specs/a/tasks.md#T2", "sq-1"],
    ["T1", "T2", "sq-1"],
  ],
  [
    [".kiro/specs/a/tasks.md#1", "specs/b/tasks.md#1", "c/tasks.md#1", "tasks.md#1"],
    ["a/1", "b/1", "c/1", "tasks.md#1"],
  ],
])("%j are shown as %j", (ids, shown) => {
  expect(ids.map(shortener(ids))).toEqual(shown);
});
