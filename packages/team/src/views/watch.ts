import type { TeamReader } from "@squad/registry";
import { type Agent, describeAgent } from "../agents/roster.ts";
import { describeSession, type Session } from "../sessions.ts";
import { isFinished, isWork } from "../tasks/kinds.ts";
import { isoTime } from "../time.ts";
import { type PeriodOptions, readPeriod } from "./period.ts";
import { type RunStages, type RunSummary, readStages, summariseRun } from "./run-state.ts";

export interface WatchOptions extends PeriodOptions {
  /** Only the agents of this rig. */
  rig?: string | undefined;
}

export interface TeamStatus {
  /** The store's time, against which the agents' times are to be read. */
  now: string;
  session: Session | null;
  agents: Agent[];
  /** Of the session's plan, or of all tasks if there is none. `blockers` counts the agents that are stuck or dead. */
  progress: { waves: number; wavesDone: number; tasks: number; tasksDone: number; blockers: number };
  run: RunSummary | null;
  /** The stage of each task of that run, and of any other that is under way. */
  runs: RunStages[];
}

export async function watchTeam(reader: TeamReader, options: WatchOptions): Promise<TeamStatus> {
  const { session, events } = await readPeriod(reader, options);
  const agents = (await reader.agents()).filter(({ rig }) => options.rig === undefined || rig === options.rig);
  const plan = session ? await reader.plan(session.id) : [];
  const tasks = (await reader.tasks(session ? { ids: plan.map(({ task }) => task) } : {})).filter(isWork);
  const open = new Set(tasks.filter((task) => !isFinished(task)).map(({ id }) => id));
  const waves = new Set(plan.map(({ wave }) => wave)).size;
  const openWaves = new Set(plan.filter(({ task }) => open.has(task)).map(({ wave }) => wave)).size;
  const blockers = agents.filter(({ state, task }) => state === "stuck" || (state === "dead" && task)).length;
  const run = summariseRun(events);
  return {
    now: isoTime(reader.now),
    session: session && describeSession(session),
    agents: agents.map(describeAgent),
    progress: {
      waves,
      wavesDone: waves - openWaves,
      tasks: tasks.length,
      tasksDone: tasks.length - open.size,
      blockers,
    },
    run,
    runs: await readStages(reader, run?.branch),
  };
}
