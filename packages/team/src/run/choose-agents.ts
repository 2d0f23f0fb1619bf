import type { AgentRecord } from "@squad/registry";
import { someOf } from "@squad/run/internal";
import { lookAtAgents } from "../agents/agents.ts";
import type { TeamOptions } from "../options.ts";
import { RunError } from "./run-error.ts";
import type { RunOptions } from "./run-options.ts";

const TEAM_SIZE = 4;
const STAND_IN = /^worker-\d+$/;
const BUILDS_NOTHING = /\b(lead|reviewer)\b/i;

/** Whether the agent holds one of the tasks and is not working on it: it never began, or it died. */
export function holdsIdly({ state, task }: AgentRecord, tasks: ReadonlySet<string>): boolean {
  return (state === "spawning" || state === "dead") && task !== null && tasks.has(task);
}

/**
 * The named agents, else the idle ones, else those with a charter, else stand-ins; less those that are at work.
 * `taken` says why an agent is not to be had, in words that follow its name.
 */
export async function chooseAgents(
  team: TeamOptions,
  tasks: ReadonlySet<string>,
  taken: ReadonlyMap<string, string>,
  { agents: named = [], fillsTeam, review, onWarning }: RunOptions,
): Promise<string[]> {
  const known = await lookAtAgents(team);
  const busy = new Map(Array.from(taken, ([name, why]) => [name, `${name} ${why}`]));
  for (const agent of known) {
    if (agent.task !== null && !holdsIdly(agent, tasks)) busy.set(agent.name, `${agent.name} holds ${agent.task}`);
  }
  const builds = ({ name, role }: { name: string; role: string | null }): boolean =>
    !(typeof review === "object" && review.agent === name) && !(fillsTeam && BUILDS_NOTHING.test(`${name} ${role}`));
  // Stand-ins from an earlier run must not join a team that has been set up since.
  const idle = known
    .filter((agent) => agent.state === "idle" || (agent.state === "spawning" && holdsIdly(agent, tasks)))
    .filter(({ name }) => !STAND_IN.test(name) && !busy.has(name));
  const own = [idle, team.charteredAgents ?? []].map((agents) => agents.filter(builds).map(({ name }) => name));
  const wanted = [...new Set([named, ...own].find((names) => names.length > 0) ?? [])];
  const chosen = wanted.filter((name) => !busy.has(name));
  const isFilled = named.length === 0 && (fillsTeam || wanted.every((name) => taken.has(name)));
  for (let count = 1; isFilled && chosen.length < TEAM_SIZE; count++) {
    const name = `worker-${count}`;
    if (!busy.has(name) && !chosen.includes(name)) chosen.push(name);
  }
  const holdings = someOf(wanted.flatMap((name) => busy.get(name) ?? []));
  if (chosen.length === 0) {
    throw new RunError(
      "no-free-agent",
      `No agent is free: ${holdings}. Name others with --agents, or reopen those tasks.`,
    );
  }
  if (holdings) onWarning?.(`Busy agents take no part: ${holdings}.`);
  return chosen;
}
