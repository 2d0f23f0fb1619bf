import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fields, runGit } from "./run-git.ts";
import { parseStatus, STATUS } from "./status-entries.ts";

/**
 * What the checked-out `submodules` of `top`, and theirs, ignore, which the status of `top` does not show. Paths are from
 * `top`, and one that ends in `/` is a whole folder. `settings` come before each git command.
 */
export async function ignoredInSubmodules(
  top: string,
  submodules: readonly string[],
  settings: readonly string[],
): Promise<string[]> {
  const found = submodules.map(async (submodule): Promise<string[]> => {
    const folder = join(top, submodule);
    // Behind a link lie files that are not this worktree's.
    if (!existsSync(join(folder, ".git")) || realpathSync(folder) !== join(realpathSync(top), submodule)) return [];
    const git = (args: string[]): Promise<string> =>
      runGit(folder, ["--git-dir=.git", "--work-tree=.", ...settings, ...args]);
    const [status, index] = await Promise.all([
      git([...STATUS, "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all"]),
      existsSync(join(folder, ".gitmodules")) ? git(["ls-files", "-z", "--stage"]) : "",
    ]);
    const own = parseStatus(status).entries.flatMap(({ state, path }) => (state === "!" ? path : []));
    const inner = fields(index).flatMap((entry) => (entry.startsWith("160000") ? entry.replace(/^.*?\t/, "") : []));
    return [...own, ...(await ignoredInSubmodules(folder, inner, settings))].map((path) => `${submodule}/${path}`);
  });
  return (await Promise.all(found)).flat();
}
