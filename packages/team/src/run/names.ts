import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { projectPath } from "../files/project-files.ts";

export const BRANCH_FOLDER = "squad";

/** One spelling for each path, by which a run is found again. */
export function spellTargets(root: string, targets: readonly string[]): string[] {
  return targets.map((each) => (each && existsSync(resolve(root, each)) ? projectPath(root, each) : each));
}

/** A run's name, from its first target: one that no branch or run has, and that no task's branch can have. */
export function nameRun(target: string, taken: string[]): string {
  const stem = slugOf(target.replace(/\/?tasks\.(md|json)$/i, "")) || "run";
  const used = new Set(taken.map((name) => name.toLowerCase().split(/--|\//)[0]));
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!used.has(name)) return name;
  }
}

/** A name for the nth task of a run that is safe in a path and a branch, whatever its id. */
export function keyOf(task: string, nth: number): string {
  return `${nth}-${slugOf(task) || "task"}`;
}

/** The last part of an id or path, in lower-case ASCII words. */
function slugOf(text: string): string {
  const last = text.split(/[/#]/).findLast(Boolean) ?? "";
  const plain = last
    .replace(/\.(md|markdown)$/i, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "");
  return (
    plain
      .slice(0, 40)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join("-");
}
