import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { StoredRun } from "@squad/registry";
import { BRANCH_FOLDER } from "./names.ts";
import { type RunSetting, workspaceOf } from "./recover.ts";
import type { RunPlaces } from "./run-options.ts";

// A run makes its branch and the queue's worktrees before the store knows of it. Meanwhile its folder has this file,
// with the commit that the branch starts at. Runs start one at a time, so a file that is found was left by a kill.
const MARK = "starting";

/** Gives the function that takes the mark away. */
export function markStart({ runsFolder }: RunPlaces, run: string, tip: string): () => void {
  const file = join(runsFolder, run, MARK);
  mkdirSync(join(runsFolder, run), { recursive: true });
  writeFileSync(file, tip);
  return () => rmSync(file, { force: true });
}

/** Removes what such starts made. No worker has begun in them, so they hold nobody's work. */
export async function clearUnfinishedStarts(setting: RunSetting, runs: readonly StoredRun[]): Promise<void> {
  const { places, branches } = setting;
  for (const name of existsSync(places.runsFolder) ? readdirSync(places.runsFolder) : []) {
    const folder = join(places.runsFolder, name);
    const file = join(folder, MARK);
    if (!existsSync(file)) continue;
    const branch = `${BRANCH_FOLDER}/${name}`;
    const isNew = !runs.some((run) => run.name === name);
    branches.unlock(branch);
    await (await workspaceOf(setting, name)).recover();
    // Git refuses if someone has checked it out since, and then it stays.
    if (isNew && (await branches.tipOf(branch)) === readFileSync(file, "utf8"))
      await branches.delete(branch).catch(() => {});
    rmSync(file);
    if (isNew && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
