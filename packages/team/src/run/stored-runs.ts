import { isRunning } from "@squad/processes";
import type { StoredRun, StoredRunEvent, TeamReader } from "@squad/registry";
import { emptyRun, type RunLogEvent, type RunState, type RunStatus, type RunStep, reduceRun } from "@squad/run";
import { RUN_LOG_VERSION, statusOfRun } from "@squad/run/internal";
import { RunError } from "./run-error.ts";
import { runsIn } from "./run-store.ts";
import { unpackStep } from "./shared-lists.ts";

/** How long a run on another machine may be silent before it counts as interrupted. */
const LEASE_MS = 60_000;

/** What the store keeps of a run besides its log. */
export interface RunData {
  targets: string[];
  /** It may still have worktrees or claims. */
  open: boolean;
  session: number | null;
  /** The agents' own workspaces, which they get back after each task. */
  workspaces: [agent: string, folder: string][];
}

export interface RunView {
  status: RunStatus;
  state: RunState;
}

export function dataOf(run: StoredRun): RunData {
  return run.data as RunData;
}

/** Whether a process has the run. */
export function isAlive({ owner, ownedAt }: StoredRun, now: number): boolean {
  const running = owner !== null && isRunning(owner);
  // Windows soon gives a process's id to another.
  const isUnsure = running === null || (running && process.platform === "win32");
  return isUnsure ? now - (ownedAt ?? 0) < LEASE_MS : running === true;
}

export function eventOf({ seq, at, data }: StoredRunEvent): RunLogEvent {
  return { ...unpackStep(data), seq, at };
}

export async function readEvents(reader: TeamReader, name: string, after = 0): Promise<RunLogEvent[]> {
  const events = (await runsIn(reader).events(name, after)).map(eventOf);
  for (const event of events) {
    if (event.type !== "started" || event.version <= RUN_LOG_VERSION) continue;
    throw new RunError(
      "run-record-unreadable",
      `The run ${name} is in version ${event.version} of its format. Upgrade Squad.`,
    );
  }
  return events;
}

export async function readRun(reader: TeamReader, name: string): Promise<RunState> {
  return reduceRun(emptyRun(name), await readEvents(reader, name));
}

/** With `folded`, which it keeps up to date, it reads only the events that are new. */
export async function viewRun(reader: TeamReader, run: StoredRun, folded?: Map<string, RunState>): Promise<RunView> {
  const known = folded?.get(run.name) ?? emptyRun(run.name);
  const state = run.cursor > known.cursor ? reduceRun(known, await readEvents(reader, run.name, known.cursor)) : known;
  folded?.set(run.name, state);
  return { status: statusOfRun(state, isAlive(run, reader.now)), state };
}

export async function isInLiveRun(reader: TeamReader, task: string): Promise<boolean> {
  for (const run of await runsIn(reader).list()) {
    if (isAlive(run, reader.now) && (await readRun(reader, run.name)).ids.includes(task)) return true;
  }
  return false;
}

/** The run as it would be after these steps. */
export function preview(run: RunState, steps: readonly RunStep[], at: number): RunState {
  return reduceRun(
    run,
    steps.map((step, index) => ({ ...step, seq: run.cursor + index + 1, at })),
  );
}

/** The latest run of these targets, or with none, the latest of all. `runs` are newest first. */
export function latestOf(runs: readonly StoredRun[], targets: readonly string[]): StoredRun | undefined {
  const wanted = new Set(targets);
  const fits = (own: Set<string>): boolean => own.size === wanted.size && targets.every((target) => own.has(target));
  return runs.find((run) => targets.length === 0 || fits(new Set(dataOf(run).targets)));
}
