import * as v from "valibot";
import { expect, test } from "vitest";
import { readArguments } from "../src/arguments.ts";
import { line, numberIn, PAGING } from "../src/tool.ts";

const input = v.strictObject({
  agent: line(""),
  id: v.optional(line("")),
  ready: v.optional(v.pipe(v.boolean(), v.description(""))),
  threshold: v.optional(numberIn(0, 1, "")),
  list: v.optional(v.picklist(["remove", "protected"]), "remove"),
  ...PAGING,
});
const read = (args) => readArguments("try", input, { agent: "ada", ...args });
const USUAL = { agent: "ada", list: "remove", limit: 20, offset: 0 };

test.each(["", " ", null])("%j leaves an optional argument out", (blank) => {
  expect(read({ id: blank, ready: blank, threshold: blank, list: blank, limit: blank, offset: blank })).toEqual(USUAL);
});

test.each([
  [
    { limit: "5", offset: " 10 ", threshold: ".5" },
    { limit: 5, offset: 10, threshold: 0.5 },
  ],
  [{ ready: "True" }, { ready: true }],
  [{ ready: "false" }, { ready: false }],
  [{ id: 12 }, { id: "12" }],
  [
    { id: "007", agent: "true" },
    { id: "007", agent: "true" },
  ],
  [{ wait_for_previous: true }, {}],
])("%j is read as %j", (args, meant) => {
  expect(read(args)).toEqual({ ...USUAL, ...meant });
});

test.each([
  [{ agent: "" }, "agent: It is empty"],
  [{ agent: null }, "agent is required"],
  [{ limit: "five" }, "limit: "],
  [{ limit: "0x10" }, "limit: "],
  [{ limit: "101" }, "limit: "],
  [{ ready: "maybe" }, "ready: "],
  [{ id: 1.1 }, "id: "],
  [{ force: "" }, "There is no argument force"],
])("%j is refused", (args, said) => {
  expect(() => read(args)).toThrow(said);
});
