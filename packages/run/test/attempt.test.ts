import { expect, test, vi } from "vitest";
import { commandWorker } from "../src/command-worker.ts";
import { performAttempt } from "../src/jobs/attempt.ts";
import { tempWorkspace } from "./temp-workspace.ts";

/** Gives a function that makes the next attempt at one task, with a command line as its worker. */
async function attemptsAt(title: string) {
  const { workspace, base, task } = await tempWorkspace();
  const { id, branch, stem } = task("a");
  const ignore = () => {};
  const { signal } = new AbortController();
  return (command: string) =>
    performAttempt(
      {
        task: { id, title, key: id, branch, files: ["a"] },
        ...{ agent: "ada", attempt: 1, prompt: "", onto: [base], session: null },
        ...{ holdsWork: false, isFinished: false, verifies: true, strictScope: false },
      },
      {
        ...{ workspace, stem, worker: commandWorker(command), timeout: undefined, ownBox: undefined },
        declares: (declared, file) => declared.includes(file),
      },
      { signal, rivals: () => [], onActivity: ignore, onSession: ignore, onLine: ignore },
    );
}

test("half-done work is not delivered by a later worker that could not start", async () => {
  const attempt = await attemptsAt("Write a");
  await attempt("echo half > a; exit 1");
  for (const words of ["You have hit your usage limit.", "Not logged in", "Which database should I use?"])
    expect((await attempt(`echo "${words}"`)).outcome).toMatchObject({ setback: { cause: "no-change" } });
  expect((await attempt("echo The login form and its limit are there.")).outcome.kind).toBe("delivered");
});

test("a check that changes none of its declared files says so", async () => {
  const attempt = await attemptsAt("Verify addresses in a");
  expect((await attempt("true")).outcome).toMatchObject({ remark: expect.stringContaining("declared files: a.") });
});

test("notes are masked", async ({ onTestFinished }) => {
  vi.stubEnv("SHOP_TOKEN", "made-up-1234567");
  onTestFinished(() => void vi.unstubAllEnvs());
  const attempt = await attemptsAt("Write a");
  expect((await attempt("ln -s /keys/$SHOP_TOKEN a")).notes).toEqual([expect.stringContaining("/keys/[secret]")]);
});
