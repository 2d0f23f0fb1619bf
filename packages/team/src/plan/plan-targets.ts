import { isAbsolute } from "node:path";
import type { AgentRecord, TeamReader } from "@squad/registry";
import { lookAtAgents } from "../agents/agents.ts";
import { Change } from "../change.ts";
import { overlapsWith, readClaims } from "../files/claimed-files.ts";
import { declaredFiles, projectPath } from "../files/project-files.ts";
import { readWorkspaceHeads } from "../files/workspace.ts";
import type { TeamOptions } from "../options.ts";
import { describeSession, endSessionIfDone, type Session, startSession } from "../sessions.ts";
import { giveTask } from "../tasks/claim.ts";
import { isReserved } from "../tasks/kinds.ts";
import { AgentName, validate } from "../validate.ts";
import { type LoadedTargets, loadTargets } from "./load-targets.ts";
import type { Plan } from "./plan.ts";
import { planWaves, type WaveOptions } from "./plan-waves.ts";
import { storeFileTasks } from "./store-file-tasks.ts";

export interface PlanOptions extends WaveOptions {
  /** Also plans the closed tasks. */
  all?: boolean | undefined;
}

export interface ApplyPlanOptions extends PlanOptions {
  /** Default: true. With false, the first wave is left for the caller to hand out. */
  assign?: boolean | undefined;
}

export interface AppliedPlan extends Plan {
  /** Null if there was nothing to plan. */
  session: Session | null;
  assigned: { task: string; agent: string }[];
}

type Route = ((text: string) => string | null) | undefined;

/** Gives the plan, and what it was made from. */
export async function planTargets(
  options: TeamOptions,
  targets: string[],
  how: PlanOptions,
): Promise<{ plan: Plan; loaded: LoadedTargets }> {
  const [agents, route] = [await lookAtAgents(options), await options.router?.()];
  return options.store.read((reader) => makePlan(options, reader, targets, { ...how, known: agents, route }));
}

/** Plans and saves in one transaction, so that no claim can come between the two. */
export async function applyPlan(options: TeamOptions, targets: string[], how: ApplyPlanOptions): Promise<AppliedPlan> {
  const [heads, route] = [await readWorkspaceHeads(options), await options.router?.()];
  return Change.run(options, async (change) => {
    const { plan, loaded } = await makePlan(options, change.writer, targets, { ...how, known: change.agents(), route });
    if (loaded.tasks.length === 0) return { ...plan, session: null, assigned: [] };
    for (const name of how.agents ?? []) change.agentOrNew(name);
    await storeFileTasks(change, loaded);
    if (plan.waves.length === 0) return { ...plan, session: null, assigned: [] };
    const names = targets.map((target) => (isAbsolute(target) ? projectPath(options.root, target) : target));
    const session = await startSession(change, names);
    const entries = plan.waves.flatMap((tasks, wave) => tasks.map(({ id, agent }) => ({ task: id, wave, agent })));
    await change.writer.putPlan(session.id, entries);
    const assigned = how.assign === false ? [] : await assignFirstWave(options, change, plan, heads);
    await endSessionIfDone(change);
    return { ...plan, session: describeSession(change.session ?? session), assigned };
  });
}

async function makePlan(
  options: TeamOptions,
  reader: TeamReader,
  targets: string[],
  { agents, strict, all = false, known, route }: PlanOptions & { known: AgentRecord[]; route: Route },
): Promise<{ plan: Plan; loaded: LoadedTargets }> {
  for (const name of agents ?? []) validate(AgentName, name);
  const loaded = await loadTargets(options, reader, targets, { all });
  const ids = new Set(loaded.tasks.map(({ id }) => id));
  // An agent that is already at work on one of these tasks is part of their team.
  const isFree = ({ state, task }: AgentRecord): boolean =>
    state === "idle" || (state !== "dead" && ids.has(task ?? ""));
  const team = agents?.length ? agents : known.filter(isFree).map(({ name }) => name);
  for (const task of all ? [] : loaded.tasks) {
    const record = loaded.records.get(task.id);
    if (record?.status !== "open" || record.assignee === null) continue;
    if (isReserved(record, team)) task.onHold ??= `assigned to ${record.assignee}`;
    else Object.assign(task, { agent: record.assignee, reserved: true });
  }
  if (route && team.length > 0) {
    for (const task of loaded.tasks) {
      task.agent ??= route([task.title, ...(loaded.records.get(task.id)?.labels ?? [])].join(" "));
    }
  }
  return { plan: { ...planWaves(loaded.tasks, { agents: team, strict }), warnings: loaded.warnings }, loaded };
}

/** A task stays open if its agent is busy, or if claimed work outside the wave holds its files. */
async function assignFirstWave(
  options: TeamOptions,
  change: Change,
  plan: Plan,
  heads: Map<string, string>,
): Promise<AppliedPlan["assigned"]> {
  const claims = await readClaims(change.writer, declaredFiles(options));
  const assigned: AppliedPlan["assigned"] = [];
  for (const { id, agent: name, files } of plan.waves[0] ?? []) {
    if (!name) continue;
    const [agent, [task]] = [change.agent(name), await change.writer.tasks({ ids: [id] })];
    if (task?.status !== "open" || agent.task || overlapsWith(claims, files).length > 0) continue;
    await giveTask(change, agent, task, { state: "spawning", base: heads.get(name) });
    assigned.push({ task: id, agent: name });
  }
  return assigned;
}
