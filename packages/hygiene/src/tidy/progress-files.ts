import { lstatSync } from "node:fs";
import { join } from "node:path";
import { companionPaths, listProgressFiles } from "@squad/progress-hooks";
import { type Change, fingerprint } from "@squad/undo";
import type { Survey } from "../survey.ts";
import type { TidyItem } from "./tidy-plan.ts";

const HOUR = 3_600_000;

export interface Orphan {
  item: TidyItem;
  changes: Change[];
}

/** The files of sessions that have been silent for `olderThan`, and for a day at the least. */
export function findOrphans({ workspace: { root } }: Survey, olderThan: number): Orphan[] {
  return listProgressFiles(root)
    .filter(({ stale, ageHours }) => stale && ageHours * HOUR >= olderThan)
    .map((file) => {
      const { path, skill, ageHours } = file;
      const detail = `Its session last wrote this progress file ${Math.floor(ageHours / 24)}d ago.`;
      const changes = [path, ...companionPaths(file)]
        .filter((each) => lstatSync(join(root, each), { throwIfNoEntry: false })?.isFile())
        .map((each): Change => ({ kind: "remove", path: each, expect: fingerprint(root, each) ?? "" }));
      const evidence = [{ signal: "progress-file", detail }];
      return { item: { path, title: skill ?? path, verdict: "report", action: "remove", to: null, evidence }, changes };
    });
}
