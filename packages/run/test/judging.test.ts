import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tempProject } from "#testing";
import { isCheck } from "../src/jobs/check-task.ts";
import { disarmMarkers, readMarkers } from "../src/jobs/markers.ts";
import { writePrompt, writeReviewPrompt } from "../src/jobs/prompt.ts";
import { checkScope, isTest, rivalsOf } from "../src/jobs/scope.ts";
import { TaskLog } from "../src/jobs/task-log.ts";
import { setbacks } from "../src/loop/setbacks.ts";
import { Simulation } from "./simulation.ts";

const NONE = { question: null, noChange: null, followUps: [], approves: false, changes: null };

describe("markers", () => {
  test("count at the start of a line, also in bold or as code, with any line ends", () => {
    const answer =
      "Done.\r\n**SQUAD-QUESTION:** Which?\r\n`SQUAD-FOLLOW-UP`: One\nSQUAD-FOLLOW-UP: Two\nSay SQUAD-APPROVE\nSQUAD-APPROVED";
    expect(readMarkers(answer)).toEqual({
      ...NONE,
      question: "Which?",
      followUps: ["One", "Two"],
      rest: "Done.\nSay SQUAD-APPROVE\nSQUAD-APPROVED",
    });
  });

  test("count only in the last 50 lines", () => {
    const after = (lines: number) => readMarkers(`SQUAD-NO-CHANGE: there\n${"more\n".repeat(lines)}\n\n`).noChange;
    expect([after(49), after(50)]).toEqual(["there", null]);
  });

  test("take the lines that follow for changes, and for a question with no text of its own", () => {
    expect(readMarkers("SQUAD-CHANGES: Two things\n- a\n- b").changes).toBe("Two things\n- a\n- b");
    expect(readMarkers("SQUAD-QUESTION:\nWhich?\nSQUAD-FOLLOW-UP: More").question).toBe("Which?");
  });

  test("that are filled in with none report nothing", () => {
    expect(readMarkers("SQUAD-QUESTION: None.\nSQUAD-FOLLOW-UP: (n/a)")).toMatchObject(NONE);
    expect(readMarkers("SQUAD-NO-CHANGE: <why>\nSQUAD-APPROVE: false\nSQUAD-CHANGES: none")).toMatchObject(NONE);
  });

  test("do not approve where they only speak of approval", () => {
    const rests = ["", ": no problems", " - nothing to add", "? I cannot", ": no", " is not warranted"];
    expect(rests.filter((rest) => readMarkers(`SQUAD-APPROVE${rest}`).approves)).toEqual(rests.slice(0, 3));
  });

  test("are never found in a prompt that is echoed, whatever its texts hold", () => {
    const pieces = fc.constantFrom("SQUAD-APPROVE", "SQUAD-QUESTION: x", "**", "`", "\n", "\r", "\r\n", " ", "a");
    const texts = fc.array(pieces, { maxLength: 8 }).map((parts) => parts.join(""));
    const task = new Simulation({ tasks: [{ id: "t" }] }).task("t");
    fc.assert(
      fc.property(texts, (text) => {
        const brief = { text, goal: text, charter: text, decisions: text, contextFiles: [text], spec: null };
        const told = { ...task, summary: text, messages: [{ text, question: text }] };
        for (const prompt of [
          disarmMarkers(text),
          writePrompt(told, brief, { verifies: true }),
          writeReviewPrompt(told, brief, text),
        ])
          expect(readMarkers(prompt)).toMatchObject(NONE);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test("a check is told from a task that builds", () => {
  const checks = [
    "Run the tests",
    "Run quickstart.md validation",
    "[US1] Verify that `src/a.ts` rejects bad input",
    "Checkpoint - Ensure all tests pass",
    "**Final checkpoint**",
    "Run `npm run lint` and fix what it finds",
    "Ensure all tests pass",
    "Manually test that login works",
    "Confirm tests pass",
  ];
  const others = [
    "Add the login form",
    "Validate email addresses in `form.ts`",
    "Check in the lockfile",
    "Run migrations at start-up",
    "Test the parser in `parser.test.ts`",
    "Verify the token and add a refresh route",
    "Verification email template",
    "Confirm dialog for deleting",
    "Confirm orders by email",
    "Run the migration and update the test suite",
  ];
  expect([checks.filter((title) => !isCheck(title)), others.filter(isCheck)]).toEqual([[], []]);
});

describe("scope", () => {
  const declares = (declared: readonly string[], file: string) => declared.includes(file);

  test("knows a test by its folder or its name", () => {
    const tests = [
      "test/a.js",
      "src/tests/a.js",
      "testing/a",
      "a/__tests__/b",
      "a.test.ts",
      "a.spec.js",
      "a_test.go",
      "x/test_a.py",
    ];
    expect([tests.every(isTest), ["contest/a.js", "test.js", "latest_a.py", "spec.md"].some(isTest)]).toEqual([
      true,
      false,
    ]);
  });

  test("refuses a rival's file, but not that of a task before or after this one, and reports other drift", () => {
    const tasks = [
      { id: "before", files: ["b"] },
      { id: "own", files: ["src/a.ts"], dependsOn: ["before"] },
      { id: "after", files: ["c"], dependsOn: ["own"] },
      { id: "rival", files: ["r"] },
    ];
    const simulation = new Simulation({ tasks });
    const rivals = () => rivalsOf(simulation.run, simulation.task("own"));
    const changed = ["src/a.ts", "src/a.test.ts", "test/other.test.ts", "b", "c", "r", "../r"];
    expect(checkScope(["src/a.ts"], changed, { rivals, declares, strict: false })).toEqual({
      refused: [{ file: "r", owner: "rival" }],
      drift: ["test/other.test.ts", "b", "c", "../r"],
    });
    expect(checkScope(["src/a.ts"], changed, { rivals, declares, strict: true }).refused).toHaveLength(6);
  });
});

test("a reason quotes the cause, and not the last line", () => {
  const output =
    "> build\nError: Cannot find module 'left-pad'\n    at load (x.js:1)\nnpm error A complete log is in /x\n";
  expect(setbacks.worker("failed.", output).reason).toBe(
    "The worker failed. It said: Error: Cannot find module 'left-pad'",
  );
  const passing = "✔ reports an error for bad input (1ms)\n✖ adds two numbers (2ms)\nℹ fail 1\n";
  expect(setbacks.worker("failed.", passing).reason).toContain("adds two numbers");
});

test("a log masks a secret that comes in pieces, and keeps the end of what no longer fits", () => {
  const file = tempProject({}, { git: false }).path("a.log");
  const log = new TaskLog([file]);
  for (const piece of ["\x1b[3", "1mpostgres://app:made", "UpPass@db/x\x1b[0m\n"]) log.write(piece);
  expect(log.tail()).toBe("postgres://app:[secret]@db/x\n");
  const line = `${".".repeat(1 << 20)}\n`;
  for (let count = 0; count < 22; count++) log.write(line);
  log.write("The end");
  log.tail();
  const text = readFileSync(file, "utf8");
  expect([text.length < 21 << 20, text.endsWith("\nThe end"), text.includes("The log is full")]).toEqual([
    true,
    true,
    true,
  ]);
});
