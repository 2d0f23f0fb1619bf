import { GitError } from "./git-error.ts";
import { fields } from "./run-git.ts";

// A merge driver or a default strategy can settle a file for one side, and report no conflict.

/** Runs git in the worktree that merges. */
type Git = (args: readonly string[]) => Promise<string>;

/** The options under which no such setting of the user's drops a change when `commit` is merged. */
export async function safeMergeSettings(git: Git, commit: string): Promise<string[]> {
  const pattern = "^(merge\\..*\\.driver|pull\\.twohead)$";
  const entries = await git(["config", "-z", "--get-regexp", pattern]).catch((error: unknown) => {
    if (error instanceof GitError && error.status === 1) return "";
    throw error;
  });
  return fields(entries).flatMap((entry) => {
    const [key, ...lines] = entry.split("\n");
    const value = lines.join("\n");
    if (key !== "pull.twohead") return ["-c", `${key}=${checkedDriver(value, commit)}`];
    return ["-c", `${key}=${value === "ort" ? value : "recursive"}`];
  });
}

/**
 * Runs `driver`, and merges line by line if that gives one side back. Git calls a driver only for a file whose text
 * both sides changed, so this holds whatever became of the file's name or mode, and leaves other files to their drivers.
 */
function checkedDriver(driver: string, commit: string): string {
  const labels = `-L HEAD -L base -L '${commit.replaceAll("'", "").replaceAll("%", "%%")}'`;
  return [
    // A driver may write over any of the three.
    "squad_sides=$(git hash-object -w --no-filters %A %O %B) || exit 1",
    `(:\n${driver}\n) || exit`,
    "set -- $squad_sides $(git hash-object --no-filters %A)",
    'test "$4" != "$1" && test "$4" != "$3" && exit 0',
    "git cat-file blob $1 >%A && git cat-file blob $2 >%O && git cat-file blob $3 >%B || exit 1",
    // `merge-file` refuses a binary file with a status that git would take for a crash.
    `git merge-file --marker-size=%L ${labels} %A %O %B || exit 1`,
  ].join("\n");
}
