import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";
import { fields, runGit } from "./run-git.ts";

export interface Stash {
  commit: string;
  /** The commit that was checked out. */
  parent: string;
  /** The branch that was checked out, if its message says so. Older versions of git give only what follows its last `/`. */
  branch: string | null;
}

/** Newest first. All worktrees of a repository share them. */
export async function listStashes({ folder, commonDir }: Repository): Promise<Stash[]> {
  if (!["logs/refs/stash", "reftable"].some((path) => existsSync(join(commonDir, path)))) return [];
  const format = ["--no-show-signature", "-z", "--format=%H %P%n%s"];
  const log = await runGit(folder, ["log", "--walk-reflogs", "--ignore-missing", ...format, "refs/stash", "--"]);
  return fields(log).map((entry) => {
    const [commit = "", parent = ""] = entry.split(/\s/);
    return { commit, parent, branch: /\n(?:WIP on|On) (\S+):/.exec(entry)?.[1] ?? null };
  });
}
