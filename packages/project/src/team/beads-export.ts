import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TaskLink } from "@squad/hygiene";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";

export const REFRESH_BEADS = "To export your beads, run: bd export -o .beads/issues.jsonl";

/** Where beads keeps its Dolt database. */
const DATABASES = ["embeddeddolt", "dolt", "proxieddb"];
/** What Dolt touches even when nothing is changed. */
const NOT_DATA = /^(LOCK|stats|temptf|tmp)$|\.(lock|idx|log|info)$/;
// An export closes the database after it has written the file.
const GRACE = 10_000;

/** The tasks were read, but beads may know of more. */
export class OutdatedBeadsError extends ProjectError {
  constructor(
    message: string,
    readonly links: TaskLink[],
  ) {
    super("tasks-unreadable", message);
  }
}

/** Says so, with the fix, if beads is in use and its export is missing or older than its database. */
export function beadsExportProblem(file: string): string | null {
  const folder = dirname(file);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return null;
  const exported = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (exported === undefined) return `.beads/ has no issues.jsonl, so its beads are not known. ${REFRESH_BEADS}`;
  const databases = DATABASES.map((name) => join(folder, name)).filter((path) => existsSync(path));
  const changed = Math.max(...databases.map((path) => lastChangeIn(path) || statSync(path).mtimeMs));
  return changed > exported + GRACE ? `.beads/issues.jsonl is older than beads' database. ${REFRESH_BEADS}` : null;
}

/** 0 if it holds no data. */
function lastChangeIn(folder: string): number {
  const changeOf = (entry: Dirent): number => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? lastChangeIn(path) : (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  };
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_DATA.test(name));
    return entries.reduce((last, entry) => Math.max(last, changeOf(entry)), 0);
  } catch {
    // Another user's database, or a folder that beads has just removed.
    return 0;
  }
}

const warned = new WeakSet<Context>();

/** One command may read the tasks several times, and says this once. */
export function warnOfBeads(context: Context, problem: string | null): void {
  if (problem === null || warned.has(context)) return;
  warned.add(context);
  context.onWarning?.(problem);
}

/** The links that are known. An outdated export is a warning, and is also given to `onOutdated`. */
export function linksDespiteBeads(context: Context, onOutdated?: (error: ProjectError) => void): Promise<TaskLink[]> {
  return context
    .project()
    .taskLinks()
    .catch((error: unknown) => {
      if (!(error instanceof OutdatedBeadsError)) throw error;
      warnOfBeads(context, error.message);
      onOutdated?.(error);
      return error.links;
    });
}
