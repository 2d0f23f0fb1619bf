import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Repository, readStatus } from "@squad/git";
import { commitFiles } from "@squad/git/internal";
import { isWithin, projectPath } from "@squad/paths";
import { some } from "@squad/words";
import type { Context } from "../context.ts";
import { DraftRecords } from "./draft-records.ts";

/** Where a run of `targets` starts: `head`, or a commit on top of it with the drafts that it lacks. */
export async function commitDrafts(
  context: Context,
  repository: Repository,
  head: string,
  targets: readonly string[],
): Promise<string> {
  const files = await uncommittedDrafts(context, repository, targets);
  return files.length > 0 ? commitFiles(repository, head, files, `Add the draft ${some(targets)}`) : head;
}

/** The files, new or changed since `HEAD`, of the drafts that `targets` name. */
export async function uncommittedDrafts(
  context: Context,
  repository: Repository,
  targets: readonly string[],
): Promise<string[]> {
  const { root } = context.layout;
  const records = await DraftRecords.open(context);
  const paths = targets.flatMap((target) => projectPath(root, target.replace(/#[^/]*$/, "")) ?? []);
  const files: string[] = [];
  for (const { path, list, written, proposed } of records.all()) {
    const isNamed = paths.some((target) => isWithin(target, list) || target === path);
    if (!isNamed || written.length === 0 || !existsSync(resolve(root, list))) continue;
    const statuses = [...(await readStatus(repository, [path, ...written]))];
    const isUncommitted = new Set(statuses.flatMap(([file, status]) => (status === "tracked" ? [] : file)));
    if (written.some((file) => isUncommitted.has(file))) {
      files.push(...[...isUncommitted].filter((file) => isWithin(path, file) || written.includes(file)));
    } else if (proposed.length === 0) records.delete(path);
  }
  return [...new Set(files)].sort();
}
