import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** Where a project's Squad files are, as absolute paths. */
export interface Layout {
  root: string;
  /** `.squad/`: committed. */
  squad: string;
  /** `.squad/.state/`: this worktree's own records; ignores itself. */
  state: string;
  /** `.squad/.cache/`: safe to delete; ignores itself. */
  cache: string;
}

/** The files that make their folder a project. */
export const ROOT_MARKS = [".squad/squad.config.ts", ".squad/squad.config.json", ".squad/team.md", ".ai-team/team.md"];

export function layoutOf(root: string): Layout {
  const squad = join(root, ".squad");
  return { root, squad, state: join(squad, ".state"), cache: join(squad, ".cache") };
}

/**
 * The nearest folder with a Squad config or an old layout, not above the git root; else the git root; else the nearest
 * with a `.squad/` that holds more than state; else `start` itself.
 */
export function findProjectRoot(start: string): string {
  let nearestSquad: string | undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    if ([...ROOT_MARKS, ".git"].some((mark) => existsSync(join(folder, mark)))) return folder;
    if (existsSync(join(folder, ".squad")) && (folder === start || !holdsOnlyState(folder))) nearestSquad ??= folder;
    if (folder === dirname(folder)) return nearestSquad ?? start;
  }
}

/** Any command leaves state where it is run, even in a home folder. */
function holdsOnlyState(folder: string): boolean {
  try {
    const names = readdirSync(join(folder, ".squad"));
    return names.length > 0 && names.every((name) => [".state", ".cache", ".DS_Store"].includes(name));
  } catch {
    // It is a file, or another user's.
    return true;
  }
}
