import { openBranches } from "@squad/git";
import type { TeamHistory, TeamReport } from "@squad/team";
import type { Context } from "../context.ts";
import { findPlaces, hasStore } from "../team/team-store.ts";
import { type Bar, barsOf } from "./bars.ts";
import { findRun, type RunFacts, type TaskFacts } from "./run-facts.ts";

export interface RunOutcome extends Pick<RunFacts, "status" | "targets" | "usage"> {
  /** Null if it has been deleted. So is a task's. */
  branch: string | null;
  /** Without those that someone has closed or claimed since. */
  tasks: (TaskFacts & { blocks: string[] })[];
}

export interface TeamOverview extends TeamReport, TeamHistory {
  /** The time that was given to pick a session. */
  asked: string | null;
  /** When the work ended. Null while it goes on. */
  until: string | null;
  outcome: RunOutcome | null;
  bars: Bar[];
}

/** Null if there is no team store, or nothing in it to show. */
export async function overviewOfTeam(context: Context, session: string | undefined): Promise<TeamOverview | null> {
  if (!hasStore(await findPlaces(context))) return null;
  const team = await context.project().team();
  const [report, history] = [await team.report({ session }), await team.history({ session })];
  if (!report.session && report.tasks.length + report.agents.length === 0 && session === undefined) return null;
  const run = await findRun(context, team, report);
  const until = report.session?.endedAt ?? (run && endOf(run, report));
  return {
    ...report,
    ...history,
    ...(until && report.session && { durationMs: Date.parse(until) - Date.parse(report.session.startedAt) }),
    asked: session ?? null,
    until,
    outcome: run && (await outcomeOf(context, run, report, history)),
    bars: barsOf(history.timelines, run),
  };
}

/** A session stays open after a run that left work. It goes on only if someone has taken a task up since. */
function endOf({ endedAt }: RunFacts, { tasks }: TeamReport): string | null {
  if (endedAt === null) return null;
  if (tasks.some((task) => task.status === "in_progress" && timeOf(task.claimedAt) > endedAt)) return null;
  return new Date(tasks.reduce((last, { closedAt }) => Math.max(last, timeOf(closedAt)), endedAt)).toISOString();
}

async function outcomeOf(
  context: Context,
  run: RunFacts,
  report: TeamReport,
  { waves }: TeamHistory,
): Promise<RunOutcome> {
  const repository = await context.repository();
  const branches = new Set(repository ? await (await openBranches(repository)).list("squad") : []);
  const existing = (branch: string | null): string | null => (branch && branches.has(branch) ? branch : null);
  const stored = new Map(report.tasks.map((task) => [task.id, task]));
  // What was done to a task after the run outranks the run's word.
  const stands = ({ id, state }: TaskFacts): boolean => {
    const { status, claimedAt = null } = stored.get(id) ?? {};
    if (run.endedAt === null) return true;
    if (state === "merged") return status === "closed";
    return status === "open" || (status === "in_progress" && timeOf(claimedAt) <= run.endedAt);
  };
  const waiting = new Map<string, string[]>();
  for (const { id, dependsOn } of waves.flat()) {
    if (stored.get(id)?.status === "closed") continue;
    for (const earlier of dependsOn) if (!waiting.get(earlier)?.push(id)) waiting.set(earlier, [id]);
  }
  return {
    status: run.status,
    targets: run.targets,
    usage: run.usage,
    branch: existing(run.branch),
    tasks: run.tasks.filter(stands).map((task) => ({
      ...task,
      branch: task.state === "merged" ? null : existing(task.branch),
      blocks: task.state === "failed" ? allAfter(task.id, waiting) : [],
    })),
  };
}

function allAfter(id: string, waiting: Map<string, string[]>): string[] {
  const reached = new Set([id]);
  for (const each of reached) for (const next of waiting.get(each) ?? []) reached.add(next);
  return [...reached].slice(1);
}

function timeOf(time: string | null): number {
  return time === null ? 0 : Date.parse(time);
}
