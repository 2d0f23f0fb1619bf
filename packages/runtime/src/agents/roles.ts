import { join } from "node:path";
import type { CompiledAgent, McpServer } from "@squad/config";
import { Fence } from "../guards/fence.ts";
import { agentMessage, coordinatorMessage, type Knowledge, type SystemMessage } from "./system-message.ts";
import { rememberTool, reviewTool, skillTool, type TeamTool } from "./team-tools.ts";
import type { Workplace } from "./workplace.ts";

export const COORDINATOR = "coordinator";

/** What sets the coordinator and each agent apart. */
export interface Role {
  name: string;
  isCoordinator: boolean;
  model: string | null;
  /** Portable names. */
  tools: string[];
  mcpServers: Record<string, McpServer>;
  ownTools: TeamTool[];
  fence: Fence;
  systemMessage(): SystemMessage;
}

export function agentRole(agent: CompiledAgent, workplace: Workplace): Role {
  const { root, team, lockouts, mask, memories } = workplace.crew;
  const { name, model, tools, mcpServers, skills } = agent;
  const memory = memories.get(name);
  const ownFiles = [...skills.map(({ folder }) => join(root, folder)), ...(memory ? [memory.file] : [])];
  const fence = fenceOf(workplace, ownFiles);
  const ownTools = [
    ...(memory ? [rememberTool(memory)] : []),
    reviewTool({ name, agents: team.agents.map((other) => other.name), fence, lockouts, mask }),
    ...(skills.length > 0 ? [skillTool(agent, root)] : []),
  ];
  const systemMessage = (): SystemMessage => agentMessage(agent, memory?.text ?? "", knowledgeOf(workplace));
  return { name, isCoordinator: false, model, tools, mcpServers, ownTools, fence, systemMessage };
}

export function coordinatorRole(workplace: Workplace, delegate: TeamTool, backlog: TeamTool[]): Role {
  return {
    name: COORDINATOR,
    isCoordinator: true,
    model: workplace.crew.team.coordinator.model,
    tools: ["view", "grep", "glob"],
    mcpServers: {},
    ownTools: [delegate, ...backlog],
    fence: fenceOf(workplace, []),
    systemMessage: () => coordinatorMessage(knowledgeOf(workplace), backlog.length > 0),
  };
}

/** Where the runtime puts a tool's output that is too long to show. */
export function outputFolder({ crew }: Workplace): string {
  return join(crew.dataFolder, "output");
}

function fenceOf(workplace: Workplace, readable: string[]): Fence {
  return new Fence(workplace.folder, [outputFolder(workplace), ...readable]);
}

function knowledgeOf({ crew: { team, rules }, folder, decisions }: Workplace): Knowledge {
  return { team, folder, rules, decisions };
}
