import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { StoredRun } from "@squad/registry";
import { emptyRun, type RunState, type RunStep, type TaskProgress, taskOf } from "@squad/run";
import { branchOfTask, someOf } from "@squad/run/internal";
import { Change } from "../change.ts";
import { adoptOldRuns } from "./first-release.ts";
import { record } from "./ledger.ts";
import { type LoadedRun, loadRun, withKeys } from "./load-run.ts";
import { BRANCH_FOLDER, nameRun } from "./names.ts";
import { type RunSetting, recover, unrecordedMerges } from "./recover.ts";
import { RunError } from "./run-error.ts";
import { runsIn } from "./run-store.ts";
import { dataOf, isAlive, latestOf, readRun } from "./stored-runs.ts";
import { clearUnfinishedStarts } from "./unfinished-starts.ts";

/** A run that is about to start, of which nothing new is stored yet. */
export interface PreparedRun {
  /** Null for a new run. */
  stored: StoredRun | null;
  state: RunState;
  targets: string[];
  branch: string;
  /** Null if there is no such branch. */
  tip: string | null;
  loaded: LoadedRun;
  /** They bring `state` in line with the targets and the branches as they are now. */
  steps: RunStep[];
  /** The project's other runs that are under way. */
  others: RunState[];
}

/** Tidies up after runs that were killed, finds or names this one, and reads its targets. */
export async function prepareRun(setting: RunSetting, given: string[], head: string): Promise<PreparedRun> {
  const { team, places, options, branches } = setting;
  await adoptOldRuns(team, places.runsFolder);
  const { runs, live } = await team.store.read(async (reader) => {
    const all = await runsIn(reader).list();
    return { runs: all, live: all.filter((run) => isAlive(run, reader.now)) };
  });
  await clearUnfinishedStarts(setting, runs);
  const read = ({ name }: StoredRun): Promise<RunState> => team.store.read((reader) => readRun(reader, name));
  const latest = latestOf(runs, given);
  const stored = options.resume ? (latest ?? null) : null;
  if (stored && live.includes(stored)) throw inProgress(`The run ${stored.name} is under way.`);
  const workers = options.remote?.workers;
  if (stored) await workers?.restore(await read(stored));
  for (const run of runs.filter((each) => dataOf(each).open && !live.includes(each))) {
    // The worktrees of another clone's run are not here.
    if (run !== stored && !existsSync(join(places.runsFolder, run.name))) continue;
    const wasKilled = (await read(run)).endedAt === null;
    await recover(setting, run);
    if (wasKilled && run !== stored) {
      options.onWarning?.(
        `The run ${BRANCH_FOLDER}/${run.name} did not end. Its work is on its branches, and --resume goes on with it.`,
      );
    }
  }
  if (options.resume && !stored) {
    if (given.length === 0) throw new RunError("no-run-to-resume", "There is no run to resume. Name what to run.");
    options.onWarning?.("These targets have no run to resume, so a new one starts.");
  }
  const existing = await branches.list(BRANCH_FOLDER);
  const state = stored
    ? await catchUp(setting, stored, await read(stored))
    : emptyRun(newName(setting, given, [...existing, ...((await workers?.branchesUnder(BRANCH_FOLDER)) ?? [])], runs));
  const targets = stored ? state.targets : given;
  const loaded = await loadRun(team, targets, { agents: options.agents, routesBind: routesBind(setting) });
  const others = await Promise.all(live.map(read));
  refuseSharedTasks(loaded, others);
  if (stored && state.rules.verifies && !options.verify)
    options.onWarning?.("This run was verified so far, and now has no verify command.");
  if (!stored && latest && !live.includes(latest)) await warnIfUnmerged(setting, await read(latest), head);
  const branch = `${BRANCH_FOLDER}/${state.name}`;
  const tip = existing.includes(branch) ? await branches.tipOf(branch) : null;
  const moved = await movedDeliveries(setting, state, loaded);
  const steps = [...replan(state, loaded, tip), ...moved.map((task): RunStep => ({ type: "finished", task }))];
  return { stored, state, targets, branch, tip, loaded, steps, others };
}

export function routesBind({ options }: RunSetting): boolean {
  return Boolean(options.fillsTeam) && !options.agents?.length;
}

function inProgress(cause: string): RunError {
  return new RunError("run-in-progress", `${cause} To follow it: squad team watch`);
}

/** The branch says what has merged, whatever the log lacks. */
async function catchUp({ team, branches }: RunSetting, stored: StoredRun, state: RunState): Promise<RunState> {
  const merges = await unrecordedMerges(branches, state);
  if (merges.length === 0) return state;
  return Change.run(team, async (change) => {
    await record(change, await readRun(change.writer, state.name), merges, { data: dataOf(stored) });
    return readRun(change.writer, state.name);
  });
}

function newName({ places }: RunSetting, targets: string[], branches: string[], runs: StoredRun[]): string {
  const { runsFolder, otherRunsFolders = [], worktreesFolder } = places;
  if (branches.includes(BRANCH_FOLDER)) {
    const fix = `Rename it: git branch -m ${BRANCH_FOLDER} <new name>`;
    throw new RunError(
      "branch-unavailable",
      `A branch named ${BRANCH_FOLDER} rules out ${BRANCH_FOLDER}/<run>. ${fix}`,
    );
  }
  return nameRun(targets[0] ?? "", [
    ...runs.map(({ name }) => name),
    ...branches.map((branch) => branch.slice(`${BRANCH_FOLDER}/`.length)),
    ...[runsFolder, ...otherRunsFolders, worktreesFolder].flatMap((folder) =>
      existsSync(folder) ? readdirSync(folder) : [],
    ),
  ]);
}

function refuseSharedTasks({ tasks }: LoadedRun, others: RunState[]): void {
  for (const other of others.filter(({ endedAt }) => endedAt === null)) {
    const shared = tasks.filter(({ id }) => taskOf(other, id)).map(({ id }) => id);
    if (shared.length > 0)
      throw inProgress(`Another run is under way, on ${other.branch}, and it has ${someOf(shared)}.`);
  }
}

/** Its tasks are closed, so a new run would pass over them without a word. */
async function warnIfUnmerged(
  { branches, options }: RunSetting,
  { branch, base }: RunState,
  head: string,
): Promise<void> {
  const tip = await branches.tipOf(branch);
  if (!tip || tip === base || (await branches.isAncestor(tip, head))) return;
  options.onWarning?.(
    `${branch} holds finished tasks of these targets, and is not in HEAD. Merge it, or go on with --resume.`,
  );
}

/** A merged task that is open again was reopened, unless that line of its list now says something else. */
function replan(run: RunState, { tasks, fromFiles }: LoadedRun, tip: string | null): RunStep[] {
  const reopened = tasks.filter(({ id }) => taskOf(run, id)?.state === "merged");
  const replaced = reopened
    .filter(({ id, title }) => fromFiles.has(id) && taskOf(run, id)?.title !== title)
    .map(({ id }) => id);
  if (tip && replaced.length > 0) {
    throw new RunError(
      "task-list-changed",
      `The list has changed where ${run.branch} has already merged a task: ${someOf(replaced)}.\n` +
        "Put those lines back as they were, and add new tasks below them. Or merge the branch, and start a new run.",
    );
  }
  const open = new Set(tasks.map(({ id }) => id));
  // One that was sent back after its merge may be ticked in its file.
  const isRedone = ({ messages, steps }: TaskProgress): boolean =>
    messages.length > 0 && steps.some(({ state }) => state === "merged");
  const removed = run.tasks
    .filter((task) => !open.has(task.id) && task.state !== "merged" && !isRedone(task))
    .map(({ id }) => id);
  return [
    { type: "planned", tasks: withKeys(run, tasks), removed },
    ...reopened.map(({ id }): RunStep => ({ type: "reopened", task: id })),
  ];
}

/** The delivered tasks whose branch someone has changed or deleted since. */
async function movedDeliveries({ branches }: RunSetting, run: RunState, { tasks }: LoadedRun): Promise<string[]> {
  const moved: string[] = [];
  for (const task of tasks.flatMap(({ id }) => taskOf(run, id) ?? [])) {
    if (!task.isDelivered || task.state === "merged") continue;
    if ((await branches.tipOf(branchOfTask(run, task))) !== task.work?.commit) moved.push(task.id);
  }
  return moved;
}
