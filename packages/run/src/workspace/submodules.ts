import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { linkedGitFolder } from "@squad/git/internal";
import { namesIn, statOf } from "./disk.ts";

/** Whether a submodule's folder holds work that git's status does not show, and that would go with the worktree. */
export function hidesWork(folder: string): boolean {
  const names = namesIn(folder);
  // Git does not look into one that is not checked out.
  if (!names.includes(".git")) return names.length > 0;
  const link = join(folder, ".git");
  const gitFolder = (statOf(link) && linkedGitFolder(folder)) ?? link;
  const log = join(gitFolder, "logs/HEAD");
  return (
    existsSync(join(gitFolder, "logs/refs/stash")) ||
    (existsSync(log) && /\t(commit|cherry-pick|revert|am)\b/.test(readFileSync(log, "latin1")))
  );
}
