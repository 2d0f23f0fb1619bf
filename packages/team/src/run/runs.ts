import { setTimeout as sleep } from "node:timers/promises";
import { matchTaskIds } from "@squad/formats/internal";
import { createMasker } from "@squad/mask";
import type { StoredRun, TeamReader } from "@squad/registry";
import {
  type RunLogEvent,
  type RunState,
  reduceRun,
  type SteeringRequest,
  type TaskProgress,
  taskOf,
} from "@squad/run";
import { awaitsApproval } from "@squad/run/internal";
import { shortener } from "@squad/words";
import { Change } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { onlyMatch } from "../plan/short-ids.ts";
import { TeamError, TeamRefusal } from "../team-error.ts";
import { adoptOldRuns } from "./first-release.ts";
import { record } from "./ledger.ts";
import { BRANCH_FOLDER, spellTargets } from "./names.ts";
import { RunError } from "./run-error.ts";
import { runsIn } from "./run-store.ts";
import { dataOf, isAlive, latestOf, type RunView, readEvents, viewRun } from "./stored-runs.ts";

const FOLLOW_MS = 250;
const LONGEST_MESSAGE = 100_000;

export interface RunChoice {
  /** A run's name or branch. Default: the one under way, else the latest, of those that have the task. */
  run?: string | undefined;
}

export interface FollowOptions {
  /** The cursor to go on from. Default: 0, the start. */
  after?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface RunTaskView extends RunView {
  task: TaskProgress;
}

/** The run and the task just after the request. Unless the run is `running` or `paused`, it takes effect on resume. */
export interface Steered extends RunView {
  task: TaskProgress | null;
}

/** A project's runs, from any process. A task may be named by its short id, such as `T3`. */
export interface Runs {
  /** Newest first. */
  list(): Promise<RunView[]>;
  show(choice?: RunChoice): Promise<RunView>;
  /** The run that `resume` would go on with. */
  toResume(targets: string[]): Promise<RunView | null>;
  task(task: string, choice?: RunChoice): Promise<RunTaskView>;
  /** Gives the run's events as they come, also after it has ended, until the signal is aborted. */
  follow(run: string, options?: FollowOptions): AsyncIterable<RunLogEvent[]>;
  steer(request: SteeringRequest, choice?: RunChoice): Promise<Steered>;
}

/** Runs that Squad 0.1 left in `runsFolder` are taken in first. */
export async function openRuns(team: TeamOptions, runsFolder: string | undefined): Promise<Runs> {
  if (runsFolder !== undefined) await adoptOldRuns(team, runsFolder);
  const { store } = team;
  const folded = new Map<string, RunState>();
  return {
    list: () =>
      store.read(async (reader) => {
        const views: RunView[] = [];
        for (const run of await runsIn(reader).list()) views.push(await viewRun(reader, run, folded));
        return views;
      }),
    show: (choice = {}) =>
      store.read(async (reader) => viewRun(reader, (await candidates(reader, choice))[0] as StoredRun)),
    toResume: (targets) =>
      store.read(async (reader) => {
        const run = latestOf(await runsIn(reader).list(), spellTargets(team.root, targets));
        return run ? viewRun(reader, run) : null;
      }),
    task: (task, choice = {}) => store.read((reader) => findTask(reader, task, choice)),
    async *follow(run, { after = 0, signal } = {}): AsyncIterable<RunLogEvent[]> {
      const [{ name }] = (await store.read((reader) => candidates(reader, { run }))) as [StoredRun];
      for (let cursor = after; !signal?.aborted; await sleep(FOLLOW_MS, null, { signal }).catch(() => {})) {
        const events = await store.read((reader) => readEvents(reader, name, cursor));
        cursor = events.at(-1)?.seq ?? cursor;
        if (events.length > 0) yield events;
      }
    },
    steer: (request, choice = {}) => Change.run(team, (change) => steer(change, request, choice)),
  };
}

/** Those under way, and then the rest, each newest first. There is at least one. */
async function candidates(reader: TeamReader, { run: wanted }: RunChoice): Promise<StoredRun[]> {
  const all = await runsIn(reader).list();
  const runs = all.filter(
    ({ name }) => wanted === undefined || wanted === name || wanted === `${BRANCH_FOLDER}/${name}`,
  );
  if (runs.length > 0) return runs.toSorted((a, b) => Number(isAlive(b, reader.now)) - Number(isAlive(a, reader.now)));
  throw new RunError(
    "no-such-run",
    all.length > 0
      ? `There is no run ${wanted}. To see the runs: squad team runs`
      : "There has been no run. To start one: squad team run <target>",
  );
}

/** A short id must fit one task of all the runs that are under way, or else of the latest run in which it fits any. */
async function findTask(reader: TeamReader, written: string, choice: RunChoice): Promise<RunTaskView> {
  const found = new Map<string, RunView>();
  for (const run of await candidates(reader, choice)) {
    if (found.size > 0 && !isAlive(run, reader.now)) break;
    const view = await viewRun(reader, run);
    for (const id of matchTaskIds(written, view.state.ids)) found.set(id, found.get(id) ?? view);
  }
  const id = onlyMatch(written, [...found.keys()]);
  const view = found.get(id ?? "");
  if (id !== null && view) return { ...view, task: taskOf(view.state, id) as TaskProgress };
  const where = choice.run === undefined ? "No run has a" : `The run ${choice.run} has no`;
  throw new TeamError("no-such-task", `${where} task ${written}. To see the runs and their tasks: squad team runs`);
}

async function findRun(reader: TeamReader, choice: RunChoice): Promise<Steered> {
  const runs = await candidates(reader, choice);
  const live = runs.filter((run) => isAlive(run, reader.now)).map(({ name }) => name);
  if (live.length > 1)
    throw new TeamError("bad-input", `Several runs are under way: ${live.join(", ")}. Name one with --run.`);
  return { ...(await viewRun(reader, runs[0] as StoredRun)), task: null };
}

async function steer(change: Change, asked: SteeringRequest, choice: RunChoice): Promise<Steered> {
  const { writer } = change;
  const written = "task" in asked ? asked.task : undefined;
  const { status, state, task } = await (written === undefined
    ? findRun(writer, choice)
    : findTask(writer, written, choice));
  const forResume = status === "ended" || status === "interrupted";
  const request = checked(task ? ({ ...asked, task: task.id } as SteeringRequest) : asked, state, task);
  if (forResume && request.type === "stop" && !task) return { status, state, task };
  const data = dataOf((await runsIn(writer).get(state.name)) as StoredRun);
  const after = reduceRun(
    state,
    (await record(change, state, [{ type: "requested", request, forResume }], { data })) ?? [],
  );
  const now = forResume ? status : after.paused ? "paused" : "running";
  return { status: now, state: after, task: task && (taskOf(after, task.id) ?? null) };
}

/** The request as it is stored, if it fits the task's state. */
function checked(request: SteeringRequest, run: RunState, task: TaskProgress | null): SteeringRequest {
  if (request.type === "tell") {
    const text = request.text.trim();
    if (text === "") throw new TeamError("bad-input", "The message is empty. Say what the worker should know.");
    if (text.length > LONGEST_MESSAGE)
      throw new TeamError("bad-input", "The message is over 100,000 characters. Put it in a file, and name that.");
    return { ...request, text: createMasker({ environment: process.env }).mask(text) };
  }
  if (!task) return request;
  const [id, { state }] = [shortener(run.ids)(task.id), task];
  const refuse = (cause: string): never => {
    throw new TeamRefusal(
      "task-not-ready",
      `${id} is ${state === "review" ? "in review" : state.replace("-", " ")}, ${cause}`,
    );
  };
  const toTell = state === "working" ? "interrupt it" : "have it changed";
  const isAtLimit = run.limits.length > 0 && state !== "merged";
  if (request.type === "approve" && !awaitsApproval(task)) refuse("and does not wait for a review.");
  if (request.type === "stop" && state === "merged") refuse("so there is nothing to stop.");
  if (request.type === "retry" && !["failed", "stopped", "asking"].includes(state) && !task.stopping && !isAtLimit)
    refuse(`and has neither failed nor been stopped. To ${toTell}: squad team tell ${id} <text>`);
  return request;
}
