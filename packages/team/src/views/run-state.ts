import type { TeamEvent, TeamReader } from "@squad/registry";
import type { RunStatus, TaskState } from "@squad/run";
import { runsIn } from "../run/run-store.ts";
import type { RunView } from "../run/stored-runs.ts";

/** A run in brief. */
export interface RunStages {
  name: string;
  branch: string;
  state: RunStatus;
  tasks: { id: string; state: TaskState; agent: string | null; attempt: number }[];
}

/** The latest run of a period, as its events tell it. */
export interface RunSummary {
  branch: string;
  ended: boolean;
  tasks: { id: string; agent: string | null; status: string; reason: string | null; branch: string | null }[];
}

export function summariseRun(events: TeamEvent[]): RunSummary | null {
  const branch = events.findLast(({ type }) => type === "run-started")?.data.branch;
  if (typeof branch !== "string") return null;
  const text = (value: unknown): string | null => (typeof value === "string" ? value : null);
  const tasks = new Map<string, RunSummary["tasks"][number]>();
  let ended = false;
  for (const { type, task: id, agent, data } of events) {
    // Another run may be going on beside it.
    const about = type === "run-task" ? data.run : data.branch;
    if (about !== undefined && about !== branch) continue;
    if (type === "run-started" || type === "run-ended") ended = type === "run-ended";
    if (type !== "run-task" || !id) continue;
    tasks.set(id, { id, agent, status: String(data.status), reason: text(data.reason), branch: text(data.branch) });
  }
  return { branch, ended, tasks: [...tasks.values()] };
}

export function stagesOf({ status, state: { name, branch, tasks } }: RunView): RunStages {
  return {
    name,
    branch,
    state: status,
    tasks: tasks.map(({ id, state, agent, attempt }) => ({ id, state, agent, attempt })),
  };
}

/** The runs that are under way, and the one on `branch`. Newest first. */
export async function readStages(reader: TeamReader, branch: string | undefined): Promise<RunStages[]> {
  const stored = await runsIn(reader).list();
  if (stored.length === 0) return [];
  const { isAlive, viewRun } = await import("../run/stored-runs.ts");
  const stages: RunStages[] = [];
  for (const run of stored) {
    if (branch?.endsWith(`/${run.name}`) || isAlive(run, reader.now)) stages.push(stagesOf(await viewRun(reader, run)));
  }
  return stages;
}
