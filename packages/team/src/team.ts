import type { EventFilter, TeamReader } from "@squad/registry";
import { type Agents, agentsOf, lookAtAgents } from "./agents/agents.ts";
import { beadsSync } from "./beads/import.ts";
import { Change } from "./change.ts";
import { type LogEntry, logEntry, type RecordedEvent } from "./events.ts";
import type { TeamOptions } from "./options.ts";
import type { Plan } from "./plan/plan.ts";
import {
  type AppliedPlan,
  type ApplyPlanOptions,
  applyPlan,
  type PlanOptions,
  planTargets,
} from "./plan/plan-targets.ts";
import type { RunOptions, RunPlaces, RunResult } from "./run/run-options.ts";
import type { Runs } from "./run/runs.ts";
import { type Tasks, tasksOf } from "./tasks/tasks.ts";
import { type Gate, gateSpec } from "./views/gate.ts";
import { type TeamHistory, teamHistory } from "./views/history.ts";
import { type PeriodOptions, readPeriod } from "./views/period.ts";
import { reportOnTeam, type TeamReport } from "./views/report.ts";
import { type Scores, scoreTeam } from "./views/score.ts";
import { type TeamStatus, type WatchOptions, watchTeam } from "./views/watch.ts";
import { type AgentDrift, findDrift } from "./views/wobble.ts";

export interface Team {
  tasks: Tasks;
  agents: Agents;
  /** Plans epics, specs, folders of specs and task lists. The default team is the idle agents. It saves nothing. */
  plan(targets: string[], options?: PlanOptions): Promise<Plan>;
  /** Plans, stores the tasks of specs and task lists, opens a session and assigns the first wave. */
  applyPlan(targets: string[], options?: ApplyPlanOptions): Promise<AppliedPlan>;
  /** Carries a plan out, and leaves the result on one new branch. */
  run(places: RunPlaces, targets: string[], options: RunOptions): Promise<RunResult>;
  /** Lists, follows and steers runs. With `runsFolder`, those that Squad 0.1 left there are among them. */
  runs(runsFolder?: string): Promise<Runs>;
  /** The agents and their progress, at this moment. */
  watch(options?: WatchOptions): Promise<TeamStatus>;
  /** Says whether a spec is fit to hand to an agent now. */
  gate(spec: string): Promise<Gate>;
  score(options?: PeriodOptions): Promise<Scores>;
  /** Looks in each agent's workspace for changes outside its task, and logs them. */
  wobble(options?: PeriodOptions): Promise<{ agents: AgentDrift[] }>;
  report(options?: PeriodOptions): Promise<TeamReport>;
  /** The saved plan, and what each agent was doing when. */
  history(options?: PeriodOptions): Promise<TeamHistory>;
  /** Adds an event to the log, in the latest session. */
  record(event: RecordedEvent): Promise<void>;
  /** The log, oldest first. */
  events(filter?: EventFilter): Promise<LogEntry[]>;
}

/** The caller keeps the store, and closes it. */
export function createTeam(options: TeamOptions): Team {
  const sync = beadsSync(options);
  async function look<T>(view: (reader: TeamReader) => Promise<T>): Promise<T> {
    await sync();
    await lookAtAgents(options);
    return options.store.read(view);
  }
  return {
    tasks: tasksOf(options, sync),
    agents: agentsOf(options),
    plan: (targets, how = {}) => sync().then(async () => (await planTargets(options, targets, how)).plan),
    applyPlan: (targets, how = {}) => sync().then(() => applyPlan(options, targets, how)),
    run: (places, targets, how) =>
      sync().then(async () => (await import("./run/run-plan.ts")).runPlan(options, places, targets, how, sync)),
    runs: async (runsFolder) => (await import("./run/runs.ts")).openRuns(options, runsFolder),
    watch: (how = {}) => look((reader) => watchTeam(reader, how)),
    gate: (spec) => sync().then(() => gateSpec(options, spec)),
    score: (when) => look(async (reader) => scoreTeam(reader, await readPeriod(reader, when))),
    wobble: (when = {}) => sync().then(() => findDrift(options, when)),
    report: (when) => look(async (reader) => reportOnTeam(reader, await readPeriod(reader, when))),
    history: (when) => look(async (reader) => teamHistory(reader, await readPeriod(reader, when))),
    record: ({ type, ...event }) =>
      Change.run(options, async (change) => change.log(type, { ...event, session: change.session?.id ?? null })),
    events: async (filter) => (await options.store.read((reader) => reader.events(filter))).map(logEntry),
  };
}
