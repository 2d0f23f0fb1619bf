import { openBranches, readHead } from "@squad/git";
import { ownIdentity } from "@squad/processes";
import {
  type RunAgent,
  type RunLogEvent,
  type RunRules,
  type RunState,
  type RunStep,
  taskOf,
  type Worker,
} from "@squad/run";
import {
  branchOfTask,
  type QueueWorktree,
  RUN_LOG_VERSION,
  someOf,
  type Workspace,
  WorkspaceError,
} from "@squad/run/internal";
import * as v from "valibot";
import { Change } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { applyPlan } from "../plan/plan-targets.ts";
import { releaseTaskOf } from "../tasks/release.ts";
import { TeamError } from "../team-error.ts";
import { validate } from "../validate.ts";
import { chooseAgents, holdsIdly } from "./choose-agents.ts";
import { driveRun, type StartedRun } from "./drive-run.ts";
import { record } from "./ledger.ts";
import { refuseMissingWork } from "./load-run.ts";
import { BRANCH_FOLDER, spellTargets } from "./names.ts";
import { outcomeOf } from "./outcomes.ts";
import { type PreparedRun, prepareRun } from "./prepare-run.ts";
import { type RunSetting, workspaceOf } from "./recover.ts";
import { RunError } from "./run-error.ts";
import type { RunOptions, RunPlaces, RunResult } from "./run-options.ts";
import { runsIn, writableRuns } from "./run-store.ts";
import { dataOf, isAlive, preview, type RunData, readRun } from "./stored-runs.ts";
import { markStart } from "./unfinished-starts.ts";

const MOST_REVIEWERS = 4;

const whole = (least: number, message: string): v.GenericSchema<number | undefined> =>
  v.optional(v.message(v.pipe(v.number(), v.integer(), v.minValue(least)), message));
const Limits = v.object({
  retries: whole(0, "Retries must be a whole number."),
  batch: whole(1, "A batch must be a whole number, and at least 1."),
  ahead: whole(0, "Ahead must be a whole number."),
  wait: v.optional(v.message(v.pipe(v.number(), v.finite(), v.minValue(0)), "The wait must not be negative.")),
  timeout: v.optional(v.message(v.pipe(v.number(), v.gtValue(0)), "The timeout must be greater than zero.")),
});

/** Carries out the plan of `targets`, and leaves the result on one new branch. No checkout or other branch changes. */
export async function runPlan(
  team: TeamOptions,
  places: RunPlaces,
  given: string[],
  options: RunOptions,
  sync: () => Promise<unknown>,
): Promise<RunResult> {
  validate(Limits, options);
  const targets = spellTargets(team.root, given);
  if (targets.length === 0 && !options.resume) {
    throw new TeamError("bad-input", "Name what to run: an epic, specs, a folder of specs or a tasks.md.");
  }
  const [head, branches] = await Promise.all([readHead(places.repository), openBranches(places.repository)]);
  if (!head) throw new RunError("no-commits", "A run starts from HEAD, and there is no commit yet. Make one first.");
  const setting = { team, places, options, branches };
  const release = await places.takeLock();
  let started: StartedRun;
  try {
    const prepared = await prepareRun(setting, targets, head);
    const planned = preview({ ...prepared.state, branch: prepared.branch }, prepared.steps, Date.now());
    if (!planned.tasks.some(({ state, hold }) => state !== "merged" && hold === null)) {
      const tasks = planned.tasks.filter(({ state }) => prepared.tip !== null || state !== "merged");
      const result = await resultOf(setting, { ...planned, interrupted: false }, tasks);
      return prepared.tip === null ? { ...result, branch: null, base: null } : result;
    }
    started = await start(setting, prepared, head);
  } finally {
    release();
  }
  const run = await driveRun(setting, started, sync);
  return resultOf(setting, run, run.tasks);
}

async function start(setting: RunSetting, prepared: PreparedRun, head: string): Promise<StartedRun> {
  const { team, places, options, branches } = setting;
  const { state, targets, branch, loaded } = prepared;
  const tip = prepared.tip ?? (await places.startFrom?.(head, targets)) ?? head;
  await refuseMissingWork(branches, loaded, tip, prepared.tip ? branch : "HEAD");
  const names = await ownAgents(setting, prepared);
  for (const warning of loaded.warnings) options.onWarning?.(warning);
  if (loaded.rivals.length > 0) {
    options.onWarning?.(
      `Work claimed outside this run shares files with it, and may conflict later: ${someOf(loaded.rivals)}`,
    );
  }
  const worker = names.length > 0 ? await options.worker() : undefined;
  options.checkAgents?.(names);
  const reviewer = typeof options.review === "object" ? await options.review.worker() : undefined;
  const agents = worker ? withPrograms(names, worker) : [];
  const opening: RunStep = {
    ...{ type: "started", version: RUN_LOG_VERSION, targets, branch, tip, agents },
    base: prepared.tip ? state.base : head,
    rules: rulesOf(options, reviewer, options.remote ? MOST_REVIEWERS : agents.length),
    remembered: options.remembered ?? {},
  };
  await options.remote?.workers.pushBranch({ name: state.name, branch, tip });
  const unmark = markStart(places, state.name, tip);
  const workspace = await workspaceOf(setting, state.name);
  try {
    const queue = await openQueue(workspace, { branch, base: tip, verifies: Boolean(options.verify) });
    const session = await sessionFor(team, prepared, names);
    return { ...(await register(team, prepared, opening, session)), prepared, workspace, queue, worker, reviewer };
  } catch (error) {
    await workspace.close();
    throw error;
  } finally {
    unmark();
  }
}

/** The agents that work on this machine. */
async function ownAgents({ team, options }: RunSetting, { loaded, others }: PreparedRun): Promise<string[]> {
  const { remote } = options;
  if (remote && !remote.hasOwnAgents) return [];
  const taken = others.flatMap((run) =>
    run.endedAt === null ? run.agents.map(({ name }) => [name, `is in the run ${run.name}`] as const) : [],
  );
  const elsewhere = ((await remote?.workers.agents()) ?? []).map((name) => [name, "is a worker's"] as const);
  return chooseAgents(team, new Set(loaded.tasks.map(({ id }) => id)), new Map([...taken, ...elsewhere]), options);
}

function withPrograms(names: string[], worker: Worker): RunAgent[] {
  return names.map((name) => ({ name, program: worker.programOf?.(name) ?? "" }));
}

function rulesOf(options: RunOptions, reviewer: Worker | undefined, agents: number): RunRules {
  const { retries = 1, batch = null, ahead = 0, wait = 0, budget = null, review } = options;
  const rules = { retries, batch, ahead, wait, budget, verifies: Boolean(options.verify) };
  if (typeof review !== "object" || !reviewer) return { ...rules, review: review ? { by: "person" } : null };
  const length = Math.max(1, Math.min(agents, MOST_REVIEWERS));
  const names = review.agent ? [review.agent] : Array.from({ length }, (_, index) => `reviewer-${index + 1}`);
  return { ...rules, review: { by: "worker", reviewers: withPrograms(names, reviewer) } };
}

async function openQueue(workspace: Workspace, how: Parameters<Workspace["openQueue"]>[0]): Promise<QueueWorktree> {
  try {
    return await workspace.openQueue(how);
  } catch (error) {
    if (error instanceof WorkspaceError && (error.code === "unclean-checkout" || error.code === "branch-unavailable"))
      throw new RunError(error.code, error.message);
    if (error instanceof WorkspaceError && error.code === "worktrees-unwritable")
      throw new RunError("bad-run-option", error.message);
    throw error;
  }
}

/** A resumed run stays in its session, so that the report covers all of it, unless it now has tasks that are not in it. */
async function sessionFor(
  team: TeamOptions,
  { stored, targets, loaded }: PreparedRun,
  agents: string[],
): Promise<number | null> {
  const session = stored && dataOf(stored).session;
  const stillFits = await team.store.read(async (reader) => {
    const latest = await reader.latestSession();
    if (latest?.id !== session || latest.endedAt !== null) return false;
    const planned = new Set((await reader.plan(latest.id)).map(({ task }) => task));
    const titles = new Map((await reader.tasks({ ids: [...planned] })).map(({ id, title }) => [id, title]));
    return loaded.tasks.every(({ id, title, hold }) => hold !== null || titles.get(id) === title);
  });
  if (stillFits) return session;
  return (await applyPlan(team, targets, { agents, assign: false })).session?.id ?? null;
}

/** Takes the run for this process, and takes back those of its tasks that were handed out and never begun. */
function register(
  team: TeamOptions,
  { stored, state: { name }, targets, steps, loaded }: PreparedRun,
  opening: RunStep,
  session: number | null,
): Promise<Pick<StartedRun, "owner" | "data" | "before" | "events" | "seen">> {
  const owner = ownIdentity();
  return Change.run(team, async (change) => {
    const { writer } = change;
    const ids = new Set(loaded.tasks.map(({ id }) => id));
    for (const agent of change.agents()) if (holdsIdly(agent, ids)) await releaseTaskOf(change, agent);
    const workspaces = change
      .agents()
      .flatMap(({ name, workspace }): RunData["workspaces"] => (workspace ? [[name, workspace]] : []));
    const data: RunData = { targets, open: true, session, workspaces };
    const runs = writableRuns(writer);
    const present = await runsIn(writer).get(name);
    if (present && (!stored || isAlive(present, writer.now))) {
      throw new RunError(
        "run-in-progress",
        `Another process has just started ${BRANCH_FOLDER}/${name}. To follow it: squad team watch`,
      );
    }
    await (present ? runs.update(name, { data, owner }) : runs.create(name, data, owner));
    const before = await readRun(writer, name);
    const events = (await record(change, before, [...steps, opening], { data, owner })) as RunLogEvent[];
    const seen = (await writer.events(session === null ? {} : { session })).at(-1)?.seq ?? 0;
    return { owner, data, before, events, seen };
  });
}

/** Work that was saved after a kill is on a branch that the log knows nothing of. */
async function resultOf({ places, branches }: RunSetting, run: RunState, shown: RunState["tasks"]): Promise<RunResult> {
  const existing = new Set(shown.some(({ state }) => state !== "merged") ? await branches.list(BRANCH_FOLDER) : []);
  const tasks: RunResult["tasks"] = [];
  for (const task of shown) {
    const branch = branchOfTask(run, task);
    let holdsWork = task.state !== "merged" && existing.has(branch);
    const bases = [task, ...task.builtOn.map((id) => taskOf(run, id))];
    const under = [run.tip, ...bases.flatMap((each) => each?.work?.commit ?? [])];
    for (const commit of task.holdsWork ? [] : under)
      holdsWork &&= !(await branches.isAncestor(`refs/heads/${branch}`, commit));
    tasks.push(outcomeOf(places, run, { ...task, holdsWork }));
  }
  const { branch, base, interrupted, followUps, usage } = run;
  return { branch, base, tasks, interrupted, followUps, usage };
}
