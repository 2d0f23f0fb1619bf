import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { AgentRecord, AgentState } from "@squad/registry";
import { Change, noSuchAgent } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { releaseTaskOf } from "../tasks/release.ts";
import { TeamError, TeamRefusal } from "../team-error.ts";
import { AgentName, validate } from "../validate.ts";
import { type Agent, charteredRecords, describeAgent, hasFallenSilent } from "./roster.ts";
import { badTransition, mayGo, parseState } from "./transitions.ts";

export interface AgentFields {
  role?: string | undefined;
  rig?: string | undefined;
  /** The folder it works in. */
  workspace?: string | undefined;
}

export interface Agents {
  /** Adds an agent, or changes the given fields of one that exists. */
  register(name: string, fields?: AgentFields): Promise<Agent>;
  /** Follows the table of transitions. An agent that goes `idle` or `stopped` gives its task back, as `released`. */
  setState(name: string, state: string): Promise<{ agent: Agent; released: string | null }>;
  /**
   * For a program that runs the agent and so knows its state: any state is taken, a new name is registered, and the
   * agent's claim is left alone. One that holds a task stays `working` when it is reported `idle`, `done` or `stopped`.
   */
  report(name: string, state: AgentState): Promise<Agent>;
  heartbeat(name: string): Promise<Agent>;
  /** Forgets an agent, and keeps its history. One that is at work on a task is refused; a dead one gives it back. */
  remove(name: string): Promise<{ agent: Agent; released: string | null }>;
  show(name: string): Promise<Agent>;
  list(filter?: { rig?: string | undefined }): Promise<Agent[]>;
}

export function agentsOf(options: TeamOptions): Agents {
  return {
    register: (name, fields = {}) => register(options, name, fields),
    setState: (name, state) => setState(options, name, state),
    report: (name, state) => report(options, name, state),
    heartbeat: (name) => heartbeat(options, name),
    remove: (name) => remove(options, name),
    async show(name): Promise<Agent> {
      const agent = (await lookAtAgents(options)).find((each) => each.name === name);
      if (!agent) throw noSuchAgent(name);
      return describeAgent(agent);
    },
    list: async ({ rig } = {}) =>
      (await lookAtAgents(options)).filter((agent) => rig === undefined || agent.rig === rig).map(describeAgent),
  };
}

/** All the agents. It writes only if one has died or got a charter since the last look. */
export async function lookAtAgents(options: TeamOptions): Promise<AgentRecord[]> {
  const { agents, now } = await options.store.read(async (reader) => ({ ...reader, agents: await reader.agents() }));
  const outdated =
    agents.some((agent) => hasFallenSilent(options, agent, now)) || charteredRecords(options, agents, now).length > 0;
  return outdated ? Change.run(options, async (change) => change.agents()) : agents;
}

/** Runs a change in an agent's name. That is a heartbeat even if the change is refused. */
export async function actAs<T>(
  options: TeamOptions,
  name: string,
  act: (change: Change, agent: AgentRecord, wasDead: boolean) => Promise<T>,
): Promise<T> {
  try {
    return await Change.run(options, (change) => {
      const agent = change.agent(name);
      const wasDead = agent.state === "dead";
      return act(change, change.hear(agent), wasDead);
    });
  } catch (error) {
    if (error instanceof TeamError || error instanceof TeamRefusal) await heartbeat(options, name);
    throw error;
  }
}

function heartbeat(options: TeamOptions, name: string): Promise<Agent> {
  return Change.run(options, async (change) => describeAgent(change.hear(change.agent(name))));
}

async function register(options: TeamOptions, name: string, { role, rig, workspace }: AgentFields): Promise<Agent> {
  validate(AgentName, name);
  if (name.includes(","))
    throw new TeamError("bad-input", "The agent's name has a comma. Register each one by itself.");
  const folder = workspace === undefined ? undefined : resolve(options.root, workspace);
  if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new TeamError("bad-input", `The workspace ${folder} is not a folder. Create it first: git worktree add`);
  }
  return Change.run(options, async (change) => {
    const agent = change.hear(change.agentOrNew(name));
    change.updateAgent(agent, {
      role: role ?? agent.role,
      rig: rig ?? agent.rig,
      workspace: folder ?? agent.workspace,
    });
    return describeAgent(agent);
  });
}

async function setState(options: TeamOptions, name: string, wanted: string): ReturnType<Agents["setState"]> {
  const state = parseState(wanted);
  const outcome = await Change.run(options, async (change) => {
    const agent = change.agent(name);
    const revives = agent.state === "dead" && !mayGo("dead", state);
    if (revives) change.hear(agent);
    else change.updateAgent(agent, { lastActivity: change.now });
    if (revives && agent.state === state && state !== "dead") return { agent: describeAgent(agent), released: null };
    // Returned, not thrown, so that the heartbeat is kept.
    if (!mayGo(agent.state, state)) return badTransition(name, agent.state, state);
    const released = state === "idle" || state === "stopped" ? agent.task : null;
    change.updateAgent(agent, { state, revivesTo: state === "dead" ? agent.state : null });
    if (released) await releaseTaskOf(change, agent);
    return { agent: describeAgent(agent), released };
  });
  if (outcome instanceof TeamError) throw outcome;
  return outcome;
}

async function remove(options: TeamOptions, name: string): ReturnType<Agents["remove"]> {
  if (options.charteredAgents?.some((agent) => agent.name === name)) {
    throw new TeamError(
      "bad-input",
      `${name} has a charter, and so would come back. Take it out of the config's agents first.`,
    );
  }
  return Change.run(options, async (change) => {
    const agent = change.agent(name);
    const released = agent.task;
    if (released && agent.state !== "dead") {
      throw new TeamRefusal(
        "agent-busy",
        `${name} holds ${released}. Stop it first: squad agent state ${name} stopped`,
      );
    }
    if (released) await releaseTaskOf(change, agent);
    await change.removeAgent(agent);
    return { agent: describeAgent(agent), released };
  });
}

async function report(options: TeamOptions, name: string, state: AgentState): Promise<Agent> {
  validate(AgentName, name);
  const resting = ["idle", "done", "stopped"].includes(parseState(state));
  return Change.run(options, async (change) => {
    const agent = change.hear(change.agentOrNew(name));
    change.updateAgent(agent, { state: resting && agent.task ? "working" : state });
    return describeAgent(agent);
  });
}
