import { memoize } from "@squad/formats/internal";
import { isWithin } from "@squad/paths";
import picomatch from "picomatch";
import type { History } from "../../history/file-history.ts";
import { type Problem, type Rule, someOf } from "../rule.ts";
import { mainSpecOf, type Work } from "../works.ts";

const SEVERAL_COMMITS = 3;

export const drift: Rule = async ({ works, history, exists }) => {
  const declaring = works.filter((work) => !work.archived && work.specs.some((spec) => spec.outline.files.length > 0));
  if (declaring.length === 0) return [];
  const past = await history();
  const paths = [...past.files.keys()];
  const expand = memoize((declared: string): string[] => {
    if (past.files.has(declared)) return [declared];
    if (/[*{]/.test(declared)) return paths.filter((path) => matcherOf(declared)(path));
    return exists(declared) ? paths.filter((path) => isWithin(declared.replace(/\/$/, ""), path)) : [];
  });
  const matcherOf = memoize((glob: string) => picomatch(glob, { dot: true }));
  return declaring.flatMap((work): Problem[] => {
    const isLater = laterThan(work, past);
    const files = new Set(work.specs.flatMap((spec) => spec.outline.files.flatMap(([declared]) => expand(declared))));
    const changes = Array.from(files, (file) => ({ file, commits: past.files.get(file)?.edits.filter(isLater) ?? [] }))
      .filter(({ commits }) => commits.length > 0)
      .sort((a, b) => b.commits.length - a.commits.length);
    const commits = new Set(changes.flatMap((change) => change.commits)).size;
    if (commits < SEVERAL_COMMITS) return [];
    const related = changes.map(({ file }) => file);
    const message = `Since it was last edited, ${commits} commits have changed ${someOf(related)}.`;
    return [{ path: mainSpecOf(work), line: 1, message, related, weight: commits }];
  });
};

/** Tells whether a commit came after the last edit of every spec of the work. */
function laterThan({ specs }: Work, { files, times }: History): (commit: number) => boolean {
  return (commit) =>
    specs.every(({ path, gitStatus, mtime }) =>
      gitStatus === "tracked" ? commit < (files.get(path)?.last ?? 0) : (times[commit] ?? 0) > mtime,
    );
}
