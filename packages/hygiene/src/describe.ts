import { memoize } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import type { GitStatus, SpecRecord } from "@squad/registry";
import type { LinkedTasks } from "./references/linked-tasks.ts";
import type { Survey } from "./survey.ts";

export interface SpecRow {
  path: string;
  title: string;
  sha256: string;
  gitStatus: GitStatus;
  changedAt: string;
  lifecycle: "active" | "completed";
  /** The ids of the tasks that name it. */
  linkedTasks: string[];
  missing: boolean;
  /** The folder of the bundle that it is part of. */
  bundle: string | null;
}

export async function describeSpecs(survey: Survey, records: SpecRecord[], linked: LinkedTasks): Promise<SpecRow[]> {
  const changedAt = await survey.dates();
  // Specs of one commit have one date.
  const dateOf = memoize((time: number) => new Date(time).toISOString());
  return records.toSorted(byPath).map((record) => {
    const missing = record.missingAt !== null;
    return {
      path: record.path,
      title: survey.titleOf(record),
      sha256: record.sha256,
      gitStatus: record.gitStatus,
      changedAt: dateOf(changedAt(record)),
      lifecycle: record.lifecycle,
      linkedTasks: linked.get(record.path)?.map((link) => link.task) ?? [],
      missing,
      bundle: missing ? null : survey.bundles.of(record.path),
    };
  });
}
