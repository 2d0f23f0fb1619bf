import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Branches } from "@squad/git";
import { orphansEnded } from "@squad/processes";
import type { StoredRun } from "@squad/registry";
import { type RunState, type RunStep, taskOf } from "@squad/run";
import { branchOfTask, mergesAmong, openWorkspace, type Workspace } from "@squad/run/internal";
import { Change } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { oldWorktrees } from "./first-release.ts";
import { record } from "./ledger.ts";
import type { RemoteRunOptions } from "./remote-agents.ts";
import type { RunPlaces } from "./run-options.ts";
import { writableRuns } from "./run-store.ts";
import { dataOf, readRun } from "./stored-runs.ts";

/** A git command outlives the Squad that started it, and needs its locks until it is done. */
const GIT_STEP_MS = 1000;

/** What all parts of starting a run share. */
export interface RunSetting {
  team: TeamOptions;
  places: RunPlaces;
  options: RemoteRunOptions;
  branches: Branches;
}

export function workspaceOf({ places, options, branches }: RunSetting, run: string): Promise<Workspace> {
  const { install, installInputs, setup, timeout, onWarning } = options;
  return openWorkspace({
    ...{ run, branches, install, installInputs, setup, timeout, onWarning },
    repository: places.repository,
    runFolder: join(places.runsFolder, run),
    worktreesFolder: places.usesStateFolder ? undefined : places.worktreesFolder,
  });
}

/** Does for a run whose process is gone what it would have done on Ctrl-C. */
export async function recover(setting: RunSetting, stored: StoredRun): Promise<void> {
  const { team, places, branches } = setting;
  const { name } = stored;
  const before = await team.store.read((reader) => readRun(reader, name));
  await Promise.all([orphansEnded(), before.endedAt === null && sleep(GIT_STEP_MS)]);
  for (const branch of [before.branch, ...before.tasks.map((task) => branchOfTask(before, task))])
    branches.unlock(branch);
  const workspace = await workspaceOf(setting, name);
  await workspace.recover(oldWorktrees(places.runsFolder, name));
  const merges = await unrecordedMerges(branches, before);
  const existing = new Set(await branches.list(before.branch.split("/")[0] as string));
  const tip = await branches.tipOf(before.branch);
  const landed = new Set(merges.flatMap((step) => (step.type === "merged" ? step.tasks.map(({ task }) => task) : [])));
  const merged = before.tasks
    .filter(({ id, state }) => state === "merged" || landed.has(id))
    .map((task) => ({ id: task.id, branch: branchOfTask(before, task) }))
    .filter(({ branch }) => existing.has(branch));
  if (tip) await workspace.retire(merged, tip);
  const data = { ...dataOf(stored), open: !(await workspace.close()) };
  await Change.run(team, async (change) => {
    const run = await readRun(change.writer, name);
    const ending: RunStep[] = run.endedAt === null ? [{ type: "ended", interrupted: true }] : [];
    if (merges.length + ending.length > 0) await record(change, run, [...merges, ...ending], { data });
    await writableRuns(change.writer).update(name, { data, owner: null });
  });
}

/** The merges that reached the run's branch just before a kill, and so are not in its log. */
export async function unrecordedMerges(branches: Branches, run: RunState): Promise<RunStep[]> {
  const tip = await branches.tipOf(run.branch);
  if (!tip || tip === run.tip) return [];
  const tasks = mergesAmong(run, (await branches.firstParents(run.base, tip)).reverse()).filter(
    ({ task, commit }) =>
      run.batch?.commits.includes(commit) || !taskOf(run, task)?.steps.some(({ state }) => state === "merged"),
  );
  return tasks.length > 0 ? [{ type: "merged", tip, tasks }] : [];
}
