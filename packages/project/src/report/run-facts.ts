import { existsSync } from "node:fs";
import { projectPath } from "@squad/paths";
import { type RunState, type RunStatus, type TaskProgress, taskOf, type WorkUsage, whyUnmerged } from "@squad/run";
import { branchOfTask } from "@squad/run/internal";
import type { Team, TeamReport } from "@squad/team";
import type { Context } from "../context.ts";
import { attemptsOf, type Bar } from "./bars.ts";

const MOST_LOGS = 100;

export interface TaskFacts {
  id: string;
  state: string;
  /** Null if it never started. */
  agent: string | null;
  /** Why it has not merged. */
  reason: string | null;
  /** The end of what the failing command printed. */
  output: string | null;
  /** From the project's folder, if it is inside that. */
  log: string | null;
  branch: string | null;
}

/** What the report tells of a run. Times are in milliseconds since the epoch. */
export interface RunFacts {
  status: RunStatus;
  targets: string[];
  branch: string;
  startedAt: number;
  /** For one that was killed, its last sign of life. Null while it goes on. */
  endedAt: number | null;
  usage: WorkUsage | null;
  tasks: TaskFacts[];
  /** Null where only the team's log tells of them. */
  attempts: Bar[] | null;
}

/** The latest run of the session that is reported on. */
export async function findRun(context: Context, team: Team, report: TeamReport): Promise<RunFacts | null> {
  const project = context.project();
  const found = report.run && (await project.runs()).find(({ state }) => state.branch === report.run?.branch);
  if (!found) return fromTeamLog(team, report);
  const { status, state } = found;
  const sessionEnd = Date.parse(report.session?.endedAt ?? "");
  const wentOnLater = state.tasks.some(({ steps }) =>
    steps.some((step) => step.state === "working" && step.at > sessionEnd),
  );
  if (wentOnLater) return fromTeamLog(team, report);
  // A run that was taken over from version 0.1.0 has neither agents nor workers, and its events bear the time of that.
  const facts =
    state.agents.length > 0 || "remote" in state.remembered
      ? fromState(status, state)
      : await fromTeamLog(team, report);
  const failed = facts?.tasks.filter((task) => task.state === "failed" && taskOf(state, task.id)) ?? [];
  for (const task of failed) task.output = taskOf(state, task.id)?.setback?.output.trim() || null;
  for (const task of failed.slice(0, MOST_LOGS)) {
    const { logFile } = await project.runTask(task.id, { run: state.name });
    if (existsSync(logFile)) task.log = projectPath(project.root, logFile) ?? logFile;
  }
  return facts;
}

function fromState(status: RunStatus, run: RunState): RunFacts {
  const isLive = status === "running" || status === "paused";
  const lastSign = run.tasks.reduce(
    (last, { steps, activity }) => Math.max(last, steps.at(-1)?.at ?? 0, activity?.at ?? 0),
    run.startedAt,
  );
  const endedAt = isLive ? null : (run.endedAt ?? lastSign);
  const stateOf = ({ state }: TaskProgress): string => {
    if (isLive) return state;
    return state === "working" || state === "verifying"
      ? "interrupted"
      : state === "waiting" && status === "ended"
        ? "blocked"
        : state;
  };
  return {
    status,
    targets: run.targets,
    branch: run.branch,
    startedAt: run.startedAt,
    endedAt,
    usage: run.usage,
    tasks: run.tasks.map((task) => ({
      id: task.id,
      state: stateOf(task),
      agent: task.agent,
      reason:
        status === "ended" || ["failed", "stopped", "asking"].includes(task.state)
          ? (whyUnmerged(run, task)?.reason ?? null)
          : null,
      output: null,
      log: null,
      branch: branchOfTask(run, task),
    })),
    attempts: run.tasks.flatMap((task) => attemptsOf(task, endedAt)),
  };
}

/** A run of version 0.1.0 has no log of its own. The team's log has its start, its end and each task's outcome. */
async function fromTeamLog(team: Team, { run, session, tasks }: TeamReport): Promise<RunFacts | null> {
  if (!run || !session) return null;
  const events = await team.events({ session: session.id });
  const start = events.findLastIndex(({ type }) => type === "run-started");
  const since = events.slice(start);
  const last = since.find(({ type }) => type === "run-ended") ?? since.findLast(({ data }) => data.to !== "dead");
  const first = events.find(({ type, data }) => type === "run-started" && data.branch === run.branch);
  const outcomes = new Map(run.tasks.map((task) => [task.id, task]));
  return {
    status: run.ended ? "ended" : "interrupted",
    targets: session.targets,
    branch: run.branch,
    startedAt: Date.parse(first?.at ?? session.startedAt),
    endedAt: Date.parse(last?.at ?? session.startedAt),
    usage: null,
    tasks: tasks.flatMap(({ id, status, agent }): TaskFacts[] => {
      const { status: ended, reason = null, branch = null } = outcomes.get(id) ?? {};
      const state = !run.ended && status === "in_progress" ? "interrupted" : ended;
      return state ? [{ id, state, agent, reason, output: null, log: null, branch }] : [];
    }),
    attempts: null,
  };
}
