import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectFolder, readPointer } from "./renamed-projects.ts";
import type { Repository } from "./repository.ts";

/**
 * Where a project keeps what its worktrees share, out of reach of `git clean`. Each project of a monorepo has its own,
 * which stays when the project is renamed. The folder is not created.
 */
export function sharedFolder(repository: Repository): string {
  const { prefix } = repository;
  return prefix
    ? projectFolder(repository, readPointer(repository, prefix)?.from ?? prefix)
    : join(repository.commonDir, "squad");
}

/** The shared folders of all the repository's projects. */
export function allSharedFolders({ commonDir }: Repository): string[] {
  const [squad, projects] = [join(commonDir, "squad"), join(commonDir, "squad", "projects")];
  return [squad, ...(existsSync(projects) ? readdirSync(projects) : []).map((name) => join(projects, name))];
}

/** Creates a folder that git leaves out, with no change to the project's own `.gitignore`. */
export function makeIgnoredFolder(folder: string): void {
  const rules = join(folder, ".gitignore");
  if (statSync(rules, { throwIfNoEntry: false })?.size) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(rules, "*\n");
}
