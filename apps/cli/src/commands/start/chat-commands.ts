import type { Project } from "@squad/project";
import type { LiveTeam } from "@squad/runtime";
import { UsageError } from "../../errors.ts";
import { type Block, command } from "../../output/blocks.ts";
import { agentTable, decisionTable, usageTable } from "./views.ts";

const RECENT_DECISIONS = 20;
const MOST_TASKS = 50;

const HELP = [
  ["<request>", "goes to the agent that a route names, else to the coordinator"],
  ["@name <request>", "goes to that agent; Tab completes the name"],
  ["<words in a turn>", "correct those who are at work"],
  ["/agents", "the team, and who is locked out of what"],
  ["/tasks", "the tasks that are not closed"],
  ["/diff [path]", "what is not committed"],
  ["/decisions", "the latest decisions"],
  ["/usage", "tokens and time"],
  ["/unlock [what]", "lifts the lockouts of a path or agent (default: all)"],
  ["/clear", "begins new conversations"],
  ["/help", "this list"],
  ["/exit", "closes; so do Ctrl-D and Ctrl-C twice"],
  ["Ctrl-C", "stops the turn"],
  ["\\ at a line's end", "goes on in the next line"],
];

export const COMMAND_NAMES = HELP.flatMap(([entry = ""]) => /^\/(\w+)/.exec(entry)?.[1] ?? []);

/** A request may start with a path, such as /etc/hosts. */
export function parseChatCommand(line: string): { name: string; argument: string } | undefined {
  const [, name, argument = ""] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(line) ?? [];
  return name ? { name: name.toLowerCase(), argument } : undefined;
}

export async function runChatCommand(
  name: string,
  argument: string,
  project: Project,
  team: LiveTeam,
): Promise<Block[]> {
  switch (name) {
    case "help":
      return [{ rows: HELP.map(([entry = "", meaning = ""]) => [command(entry), meaning]) }];
    case "tasks":
      return openTasks(project);
    case "diff":
      return (await import("./diff.ts")).uncommitted(project, argument);
    case "agents":
      return agentTable(await project.config(), team.lockouts());
    case "decisions": {
      const decisions = (await project.decisions()).list();
      const more: Block[] = decisions.length > RECENT_DECISIONS ? [["For all: ", command("squad decisions list")]] : [];
      return decisions.length > 0
        ? [decisionTable(decisions.slice(-RECENT_DECISIONS)), ...more]
        : ["No decisions yet."];
    }
    case "usage": {
      const usage = await project.usage();
      return [usage.length > 0 ? usageTable(usage) : "No model has been called yet."];
    }
    case "unlock": {
      const lifted = await team.unlock(argument);
      return lifted.length > 0
        ? lifted.map(({ author, path }) => `${author} may change ${path} again.`)
        : ["There is no such lockout. /agents lists them."];
    }
    default:
      throw new UsageError(`There is no /${name}. /help lists the commands. Start a request with another word.`);
  }
}

async function openTasks(project: Project): Promise<Block[]> {
  const tasks = (await (await project.team()).tasks.list()).filter(({ status }) => status !== "closed");
  if (tasks.length === 0) return ["There are no open tasks. Ask the coordinator to add or draft some."];
  const rows = tasks.slice(0, MOST_TASKS).map(({ id, status, assignee, title }) => [id, status, assignee ?? "", title]);
  const more: Block[] =
    tasks.length > MOST_TASKS ? [[`For all ${tasks.length}: `, command("squad task list --all")]] : [];
  return [{ head: ["ID", "STATUS", "ASSIGNEE", "TITLE"], rows }, ...more];
}
