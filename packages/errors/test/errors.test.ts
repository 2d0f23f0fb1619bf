import { expect, test, vi } from "vitest";

async function copyOfTheLibraries() {
  vi.resetModules();
  return { ...(await import("@squad/errors")), ...(await import("@squad/git")), ...(await import("@squad/undo")) };
}

test("an error is an instance of its class in another copy of the library, and of no other class", async () => {
  const [one, other] = [await copyOfTheLibraries(), await copyOfTheLibraries()];
  const error = new one.GitError("git-failed", "no");
  expect(other.GitError).not.toBe(one.GitError);
  expect(error).toBeInstanceOf(other.GitError);
  expect(error).toBeInstanceOf(other.SquadError);
  expect(error).not.toBeInstanceOf(other.UndoError);
  expect(other.isSquadError(error)).toBe(true);
  expect(other.isSquadError(Object.assign(new Error("no"), { code: "git-failed" }))).toBe(false);
});
