import { expect, test } from "vitest";
import { judgeCommand } from "../src/guards/shell-policy.ts";

test("a listed command is allowed with plain arguments only", () => {
  const judge = (command: string) => judgeCommand(command, ["npm test", "make a && make b"]);
  expect(["npm test", " npm test -- src/a.ts ", "make a && make b"].map(judge)).toEqual(Array(3).fill("allow"));
  const others = [
    "npm testing",
    "npm test; rm x",
    "npm test\nrm x",
    "npm test $(rm x)",
    "npm test > x",
    "npm test | sh",
    "X=1 npm test",
  ];
  expect(others.map(judge)).toEqual(others.map(() => "ask"));
});
