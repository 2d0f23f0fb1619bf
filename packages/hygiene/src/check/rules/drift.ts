import { memoize } from "@squad/formats/internal";
import { isWithin } from "@squad/paths";
import picomatch from "picomatch";
import type { History } from "../../history/file-history.ts";
import { type Evidence, type Problem, type Rule, someOf } from "../rule.ts";
import { mainSpecOf, type Work } from "../works.ts";

const SEVERAL_COMMITS = 3;

export const drift: Rule<"drift"> = {
  name: "drift",
  meaning: "Declared files have changed, and the spec has not.",
  severity: "note",
  advice: "Bring the spec up to date, or archive it if its work is done.",
  find,
};

async function find({ survey, declaring, history }: Evidence): Promise<Problem[]> {
  if (declaring.length === 0) return [];
  const past = await history();
  const paths: string[] = [];
  for (const [path, { edits }] of past.files) if (edits.length > 0) paths.push(path);
  const expand = memoize((declared: string): string[] => {
    if (past.files.has(declared)) return [declared];
    if (/[*{]/.test(declared)) return paths.filter(globTest(declared));
    return survey.exists(declared) ? paths.filter((path) => isWithin(declared.replace(/\/$/, ""), path)) : [];
  });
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
    const places = work.specs.flatMap(({ path, outline }) =>
      outline.files.map(([file, line]) => ({ path, file, line })),
    );
    const place = places.find(({ file }) => expand(file).includes(related[0] ?? ""));
    return [{ path: place?.path ?? mainSpecOf(work), line: place?.line ?? 1, message, related, weight: commits }];
  });
}

/** Most paths fail on the folder that the glob starts in, which is quick to see. */
function globTest(glob: string): (path: string) => boolean {
  const start = /^[\w./-]*\//.exec(glob)?.[0] ?? "";
  const matches = picomatch(glob, { dot: true });
  return (path) => path.startsWith(start) && matches(path);
}

/** Tells whether a commit came after the last edit of every spec of the work. */
function laterThan({ specs }: Work, { files, times }: History): (commit: number) => boolean {
  return (commit) =>
    specs.every(({ path, gitStatus, mtime }) =>
      gitStatus === "tracked" ? commit < (files.get(path)?.changed ?? 0) : (times[commit] ?? 0) > mtime,
    );
}
