import { nameOf } from "@squad/paths";
import { groupBy, memoize } from "../collections.ts";
import { DAY } from "./age.ts";
import type { Subject } from "./signal.ts";
import type { Commits, Surroundings } from "./surroundings.ts";

/** What became of the files that a plan names. */
export interface Outcome {
  /** Added with the plan or after it. */
  written: string[];
  /** It sets out to write them, and they were never there. */
  missing: string[];
  /** They were there before it, and changed in the commit that added it. */
  changedWithIt: string[];
  /** It declares them, they were there before it, and they changed soon after. */
  changedAfter: string[];
  /** It declares them, and they did not. */
  untouched: string[];
  /** How many of the written ones came in a later commit than the plan. */
  later: number;
}

type Role = "declared" | "planned" | "mentioned";

// Any busy file changes sooner or later, and a new one may be the work of another plan.
const CHANGED_WITHIN = 14 * DAY;
const WRITTEN_WITHIN = 90 * DAY;
const PLANNING_FILE =
  /(^|\/)(\.?(plans?|specs?|planning|brainstorms)\/.*|spec|plan|tasks|research|data-model|quickstart|requirements|design)\.md$/i;
const MOST_NAMESAKES = 200;

/** Makes the function that follows a plan's files through the history. `created` is the commit that added the plan. */
export function followFiles(
  commits: Commits,
  { exists }: Surroundings,
): (subject: Subject, created: number) => Outcome {
  const { times, files, renames } = commits;
  const byName = memoize(() => groupBy([...files.keys(), ...renames.keys()], nameOf));
  const added = new Map<number | null, number>();
  for (const { created } of files.values()) added.set(created, (added.get(created) ?? 0) + 1);
  // The first commit, or one that brings in much of the project, says nothing of what came first.
  const isImport = (commit: number): boolean =>
    commit === times.length - 1 || (added.get(commit) ?? 0) > Math.max(50, files.size / 4);

  /** A plan may give a path from its package, or only a name. Undefined if no file was ever called so, and null if it tells nothing. */
  const resolve = memoize((written: string): string | null | undefined => {
    if (PLANNING_FILE.test(written)) return null;
    if (files.has(written) || renames.has(written)) return files.has(written) ? written : renames.get(written);
    const namesakes = byName(null).get(nameOf(written)) ?? [];
    if (namesakes.length > MOST_NAMESAKES) return null;
    const latest = (paths: string[]): string[] => [...new Set(paths.map((path) => renames.get(path) ?? path))];
    const ending = latest(namesakes.filter((path) => path.endsWith(`/${written}`)));
    if (ending.length > 0) return ending.length === 1 ? ending[0] : null;
    // A file with a name of its own is often put in another folder than was planned.
    const elsewhere = latest(namesakes);
    return elsewhere.length === 1 && /[-_A-Z]/.test(nameOf(written).slice(1)) ? elsewhere[0] : undefined;
  });

  return (subject, created) => {
    const outcome: Outcome = { written: [], missing: [], changedWithIt: [], changedAfter: [], untouched: [], later: 0 };
    const since = (commit: number): number => (times[commit] ?? 0) - (times[created] ?? 0);
    const seen = new Set(subject.specs.map(({ path }) => path));
    namedBy(subject).forEach((role, written) => {
      const path = resolve(written);
      if (path === undefined && role !== "mentioned" && written.includes("/") && !exists(written))
        outcome.missing.push(written);
      const file = path && !seen.has(path) && files.get(path);
      if (!path || !file) return;
      seen.add(path);
      const born = file.created ?? times.length;
      if (born < created || (born === created && !isImport(created))) {
        if (since(born) > WRITTEN_WITHIN || !exists(path)) return;
        outcome.written.push(path);
        if (born < created) outcome.later++;
      } else if (file.edits.includes(created)) outcome.changedWithIt.push(path);
      else if (role === "declared") {
        const isChanged = file.edits.some((edit) => edit < created && since(edit) <= CHANGED_WITHIN);
        outcome[isChanged ? "changedAfter" : "untouched"].push(path);
      }
    });
    return outcome;
  };
}

function namedBy({ specs }: Subject): Map<string, Role> {
  const roles = new Map<string, Role>();
  for (const { outline } of specs) {
    for (const [path] of outline.files) if (/^[^*{<]+\.\w+$/.test(path)) roles.set(path, "declared");
  }
  for (const { outline } of specs) {
    for (const line of outline.named ? outline.named.split("\n") : []) {
      const isPlanned = line[0] === "+";
      const path = isPlanned ? line.slice(1) : line;
      if ((roles.get(path) ?? "mentioned") === "mentioned") roles.set(path, isPlanned ? "planned" : "mentioned");
    }
  }
  return roles;
}
