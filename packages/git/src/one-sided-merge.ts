import { GitError } from "./git-error.ts";
import { fields } from "./run-git.ts";

// A merge driver or a default strategy can settle a file for one side, and report no conflict.

/** Runs git in the worktree that merges. */
type Git = (args: readonly string[]) => Promise<string>;

/** The options that put git's own way to merge `commit` in place of any that the user has set. Empty if none is set. */
export async function plainMergeSettings(git: Git, commit: string): Promise<string[]> {
  const pattern = "^(merge\\..*\\.driver|pull\\.twohead)$";
  const keys = await git(["config", "--name-only", "-z", "--get-regexp", pattern]).catch((error: unknown) => {
    if (error instanceof GitError && error.status === 1) return "";
    throw error;
  });
  const labels = `-L HEAD -L base -L '${commit.replaceAll("'", "").replaceAll("%", "%%")}'`;
  // `merge-file` refuses a binary file with a status that git would take for a crash.
  const lineByLine = `git merge-file --marker-size=%L ${labels} %A %O %B || exit 1`;
  return fields(keys).flatMap((key) => ["-c", `${key}=${key === "pull.twohead" ? "recursive" : lineByLine}`]);
}

/** Whether the open merge of `commit` has left some file as one side had it, though the other side changed it. */
export async function mayHaveDroppedChange(git: Git, commit: string): Promise<boolean> {
  const format = ["--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none"];
  const changed = async (...range: string[]): Promise<Set<string>> =>
    new Set(fields(await git(["diff", ...format, ...range, "--"])));
  try {
    const [ours, theirs, unlikeOurs, unlikeTheirs] = await Promise.all([
      changed(`${commit}...HEAD`),
      changed(`HEAD...${commit}`),
      changed("--cached", "HEAD"),
      changed("--cached", commit),
    ]);
    return (
      [...theirs].some((path) => !unlikeOurs.has(path) && unlikeTheirs.has(path)) ||
      [...ours].some((path) => !unlikeTheirs.has(path) && unlikeOurs.has(path))
    );
  } catch (error) {
    // Histories that share no commit do not say which side changed what.
    if (error instanceof GitError) return true;
    throw error;
  }
}
