import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fields, runGit } from "./run-git.ts";
import { parseStatus, STATUS, type Status } from "./status-entries.ts";

/**
 * The changed, new and ignored files in the checked-out `submodules` of `top`, and in theirs, which the status of `top`
 * does not show. Paths are from `top`. `settings` come before each git command.
 */
export async function readSubmoduleFiles(
  top: string,
  submodules: readonly string[],
  settings: readonly string[],
): Promise<Status["entries"]> {
  const found = submodules.map(async (submodule): Promise<Status["entries"]> => {
    const folder = join(top, submodule);
    // Behind a link lie files that are not this worktree's.
    if (!existsSync(join(folder, ".git")) || realpathSync(folder) !== join(realpathSync(top), submodule)) return [];
    const git = (args: string[]): Promise<string> =>
      runGit(folder, ["--git-dir=.git", "--work-tree=.", ...settings, ...args]);
    const [status, index] = await Promise.all([
      git([...STATUS, "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all"]),
      existsSync(join(folder, ".gitmodules")) ? git(["ls-files", "-z", "--stage"]) : "",
    ]);
    const inner = fields(index).flatMap((entry) => (entry.startsWith("160000") ? entry.replace(/^.*?\t/, "") : []));
    const entries = [...parseStatus(status).entries, ...(await readSubmoduleFiles(folder, inner, settings))];
    return entries.map(({ state, path }) => ({ state, path: `${submodule}/${path}` }));
  });
  return (await Promise.all(found)).flat();
}
