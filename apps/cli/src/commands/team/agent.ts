import { resolve } from "node:path";
import type { Agent, AgentFields } from "@squad/team";
import { lasting, squadCommand } from "@squad/words";
import { type Block, command, good, type Line, type Span, strong } from "../../output/blocks.ts";
import { withTeam } from "./with-team.ts";
import { facts, toned } from "./words.ts";

export const NO_AGENTS: Line = ["There are no agents yet. To add one: ", command("squad agent register <name>")];

export const register = withTeam<AgentFields>(async ({ agents }, { args: [name = ""], options, cwd }) => {
  const agent = await agents.register(name, {
    ...options,
    workspace: options.workspace && resolve(cwd, options.workspace),
  });
  return { data: { agent }, view: () => [[good(`Registered ${name}.`), " ", ...nextStep(agent)]] };
});

export const state = withTeam(async ({ agents }, { args: [name = "", wanted = ""] }) => {
  const { agent, released } = await agents.setState(name, wanted);
  const note = released ? `${released} was not closed, and is open again. ` : "";
  return { data: { agent, released }, view: () => [[...stateOf(agent), note, ...nextStep(agent)]] };
});

export const heartbeat = withTeam(async ({ agents }, { args: [name = ""] }) => {
  const agent = await agents.heartbeat(name);
  return { data: { agent }, view: () => [[...stateOf(agent), ...nextStep(agent)]] };
});

export const remove = withTeam(async ({ agents }, { args: [name = ""] }) => {
  const { agent, released } = await agents.remove(name);
  const note = released ? ` ${released} was not closed, and is open again.` : "";
  const back = [" To add it again: ", command(squadCommand("agent", "register", name))];
  return { data: { agent, released }, view: () => [[good(`Removed ${name}.`), note, ...back]] };
});

export const show = withTeam(async ({ agents }, { args: [name = ""] }) => {
  const agent = await agents.show(name);
  const view = (): Block[] => [
    strong(name),
    facts([
      ["state", toned(agent.state)],
      ["task", agent.task],
      ["role", agent.role],
      ["rig", agent.rig],
      ["workspace", agent.workspace],
      ["last active", ago(agent)],
    ]),
    nextStep(agent),
  ];
  return { data: { agent }, view };
});

export const list = withTeam<{ rig?: string }>(async (team, { options }) => {
  const agents = await team.agents.list(options);
  const rows = agents.map((agent) => [agent.name, toned(agent.state), agent.task ?? "", agent.role ?? "", ago(agent)]);
  const table = { head: ["AGENT", "STATE", "TASK", "ROLE", "LAST ACTIVE"], rows };
  const next = ["To follow them: ", command("squad team watch")];
  return { data: { agents }, view: () => (agents.length > 0 ? [table, next] : [NO_AGENTS]) };
});

function ago({ lastActivity }: Agent): string {
  return `${lasting(Date.now() - Date.parse(lastActivity))} ago`;
}

function stateOf({ name, state }: Agent): Span[] {
  return [`${name} is `, toned(state), ". "];
}

function nextStep({ name, state, task }: Agent): Span[] {
  const step = (lead: string, ...words: string[]): Span[] => [lead, command(squadCommand(...words))];
  if (state === "stuck") return step("Once it can go on: ", "agent", "state", name, "running");
  if (state === "stopped") return step("To start again: ", "agent", "state", name, "idle");
  if (task && state !== "spawning") return step("When its task is done: ", "task", "close", task, "--agent", name);
  return step("To take a task: ", "task", "claim", "--agent", name);
}
