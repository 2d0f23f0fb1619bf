import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Repository, readStatus } from "@squad/git";
import { projectPath } from "@squad/paths";
import { some } from "@squad/words";

/** A warning if the targets' documents differ from `HEAD`, where worktrees start. The run commits `drafts` itself. */
export async function warnOfUncommitted(
  repository: Repository,
  targets: readonly string[],
  drafts: readonly string[],
): Promise<string | null> {
  const root = repository.folder;
  const paths = targets
    .map((target) => resolve(root, target.replace(/#[^/]*$/, "")))
    .filter(existsSync)
    .flatMap((path) => projectPath(root, /[\\/]tasks\.md$/i.test(path) ? dirname(path) : path) || []);
  const statuses = paths.length > 0 ? [...(await readStatus(repository, paths))] : [];
  const files = statuses.flatMap(([file, status]) =>
    status !== "tracked" && /\.md$/i.test(file) && !drafts.includes(file) ? file : [],
  );
  if (files.length === 0) return null;
  return `Not committed: ${some(files)}. The run follows your copy of the tasks, but the agents' folders have only what is committed, and only committed boxes are ticked.`;
}
