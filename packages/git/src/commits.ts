import { mayAskForFiles } from "./may-ask.ts";
import type { Repository } from "./repository.ts";
import { askGit, runGit } from "./run-git.ts";

/** Null if the two share no history. */
export function mergeBase({ folder }: Repository, one: string, other: string): Promise<string | null> {
  return askGit(folder, ["merge-base", "--end-of-options", one, other]);
}

/** Those of `commits` that no other one contains, in their given order. */
export async function independentCommits({ folder }: Repository, commits: readonly string[]): Promise<string[]> {
  const unique = [...new Set(commits)];
  if (unique.length < 2) return unique;
  const heads = (await runGit(folder, ["merge-base", "--independent", "--end-of-options", ...unique])).split("\n");
  return unique.filter((commit) => heads.includes(commit));
}

/** The history of `commit` that none of `heads` contains. Empty if there is no such commit. */
export async function commitsBeyond(
  { folder }: Repository,
  commit: string,
  heads: readonly string[],
): Promise<string[]> {
  const range = ["--end-of-options", commit, ...heads.map((head) => `^${head}`), "--"];
  return (await runGit(folder, ["rev-list", "--ignore-missing", ...range])).split("\n").slice(0, -1);
}

/** What `commit` changed since it parted from `base`, as a patch that the user's diff settings do not alter. */
export function readDiff(repository: Repository, base: string, commit: string): Promise<string> {
  const plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/"];
  const range = ["--end-of-options", `${base}...${commit}`, "--"];
  const diff = ["-c", "core.quotePath=false", "diff", "--find-renames", ...plain, ...range];
  return runGit(repository.folder, diff, { mayAsk: mayAskForFiles(repository) });
}
