import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Repository } from "./repository.ts";
import { askGit, limitedTo, runGit, runGitForBytes } from "./run-git.ts";

/** What differs from the last commit, new files too, as a patch. The user's index is left alone. */
export async function readUncommittedDiff({ folder }: Repository, paths: readonly string[] = []): Promise<string> {
  const [ownIndex, head] = await Promise.all([
    runGit(folder, ["rev-parse", "--git-path", "index"]).then((path) => resolve(folder, path.trimEnd())),
    askGit(folder, ["rev-parse", "--verify", "--quiet", "HEAD"]),
  ]);
  const scratch = mkdtempSync(join(tmpdir(), "squad-diff-"));
  const index = join(scratch, "index");
  const git = (...args: string[]): Promise<Buffer> =>
    runGitForBytes(folder, ["-c", "core.quotePath=false", "-c", "core.splitIndex=false", ...args], undefined, {
      variables: { GIT_INDEX_FILE: index },
    });
  try {
    if (head && existsSync(ownIndex)) {
      const { atime, mtime } = statSync(ownIndex);
      copyFileSync(ownIndex, index);
      // Git reads again the files that are as new as the index.
      utimesSync(index, atime, mtime);
    }
    await git("add", "--intent-to-add", "--ignore-removal", ...limitedTo([]));
    const plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--relative", "--src-prefix=a/", "--dst-prefix=b/"];
    return (await git("diff", "--find-renames", ...plain, ...(head ? [head] : []), ...limitedTo(paths))).toString();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
