import { changedSince } from "@squad/git";
import { foldersAbove } from "@squad/paths";
import { HygieneError } from "../hygiene-error.ts";
import type { Survey } from "../survey.ts";

/** Makes a test of whether a file, or anything in a folder, has changed since a git ref. With no ref, all has. */
export async function changedSinceTest(
  { workspace, statuses }: Survey,
  ref: string | undefined,
): Promise<(path: string) => boolean> {
  if (ref === undefined) return () => true;
  const repository = await workspace.repository();
  const tracked = repository && (await changedSince(repository, ref));
  if (!tracked) {
    const fix = repository ? "Name a branch, tag or commit, and in CI fetch it first." : "This project has no git.";
    throw new HygieneError("bad-ref", `${JSON.stringify(ref)} is not a commit. ${fix}`);
  }
  const untracked = [...(statuses ?? [])].flatMap(([path, status]) => (status === "untracked" ? path : []));
  const changed = new Set([...tracked, ...untracked].flatMap((path) => [path, ...foldersAbove(path)]));
  return (path) => changed.has(path);
}
