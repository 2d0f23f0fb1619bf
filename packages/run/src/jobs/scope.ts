import { folderOf, nameOf } from "@squad/paths";
import { ancestorsOf, descendantsOf } from "../loop/graph.ts";
import type { RunState, TaskProgress } from "../state/state.ts";

const TEST = /(^|\/)(test[^/]*|__tests__)\/|(^|\/)test_[^/]*$|(\.test|\.spec|_test)\.[^/]*$/i;

/** Whether a real file is among the declared paths, folders and globs. */
export type Declares = (declared: readonly string[], file: string) => boolean;

/** A task whose files another must leave alone. */
export interface Rival {
  id: string;
  files: readonly string[];
}

export interface ScopeVerdict {
  /** `owner` is the task that declares the file; null if only a strict scope refuses it. */
  refused: { file: string; owner: string | null }[];
  drift: string[];
}

export function isTest(file: string): boolean {
  return TEST.test(file);
}

/** The unmerged tasks, but for those that this one builds on and those that will start from its work. */
export function rivalsOf(run: RunState, task: TaskProgress): Rival[] {
  const related = new Set([task, ...ancestorsOf(run, task), ...descendantsOf(run, task)]);
  return run.tasks
    .filter((other) => other.state !== "merged" && other.files.length > 0 && !related.has(other))
    .map(({ id, files }) => ({ id, files }));
}

export function checkScope(
  own: readonly string[],
  changed: readonly string[],
  { rivals, strict, declares }: { rivals(): readonly Rival[]; strict: boolean; declares: Declares },
): ScopeVerdict {
  const isInProject = (file: string): boolean => !file.startsWith("../");
  const undeclared = changed.filter((file) => !isInProject(file) || !declares(own, file));
  const others = undeclared.length > 0 ? rivals() : [];
  const verdict: ScopeVerdict = { refused: [], drift: [] };
  for (const file of undeclared) {
    const owner = isInProject(file) ? others.find(({ files }) => declares(files, file)) : undefined;
    if (owner || strict) verdict.refused.push({ file, owner: owner?.id ?? null });
    else if (!own.some((declared) => isTestBeside(file, declared))) verdict.drift.push(file);
  }
  return verdict;
}

/** In the declared file's folder or a folder of tests there, or named after it. */
function isTestBeside(file: string, declared: string): boolean {
  if (!isTest(file)) return false;
  const stemOf = (path: string): string => nameOf(path).replace(/^test_|(_test)?\..*$/gi, "");
  const folder = folderOf(file);
  const folders = [folder, folder.replace(/(^|\/)(tests?|__tests__)$/i, "")];
  return folders.includes(folderOf(declared)) || stemOf(file) === stemOf(declared);
}
