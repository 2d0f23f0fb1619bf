import * as v from "valibot";
import { nameProblem } from "../names.ts";
import { suggest } from "./near-name.ts";
import { fault, flag, fraction, key, listOf, mapOf, nameAmong, oneOf, section, text, wholeNumber } from "./parts.ts";
import { routesSchema } from "./routes.ts";
import { program, sectionsSchema } from "./sections.ts";
import { providerSchema, serverName, serverSchema } from "./services.ts";

export type { Sections } from "./sections.ts";
export type { McpServer } from "./services.ts";

export const CONFIG_VERSION = 1;

export const DEFAULTS = {
  coordinator: { maxParallel: 4, responseTimeout: 120_000, maxSteps: 100 },
  hooks: { reviewerLockouts: true, decisionCapture: true, piiScrubbing: true },
  sessions: { infinite: true, compactionThreshold: 0.8, persistMemory: false },
  permissions: { shell: "ask" as const, env: [] },
  log: { rotate: "size" as const, maxBytes: 5_000_000, keep: 5 },
};

const TOOLS = ["*", "view", "grep", "glob", "create", "edit", "shell", "bash", "powershell"];

/** The names that a config may refer to. */
export interface Known {
  agents: string[];
  skills: string[];
  /** The MCP servers of the config, and those of skills. */
  servers: string[];
  skillServers: string[];
}

export function agentNameSchema({ agents }: Known): v.GenericSchema<string> {
  return nameAmong(agents, (name) => [
    `The agent ${JSON.stringify(name)} has no charter.`,
    nameProblem(name) ? "Name a folder of .squad/agents/." : `Remove this, or run: squad add agent ${name}`,
  ]);
}

export function toolsSchema(known: Known): v.GenericSchema<string[]> {
  const servers = [...known.servers, ...known.skillServers];
  const exists = (tool: string): boolean =>
    TOOLS.includes(tool) || servers.some((server) => `${tool}-`.startsWith(`${server}-`));
  const choices = `Use ${TOOLS.join(", ")}, an MCP server's name, or <server>-<tool>.`;
  const tool = v.pipe(
    v.string("a tool's name"),
    v.check(exists, ({ input }) =>
      fault(`There is no tool ${JSON.stringify(input)}.`, suggest(input, [...TOOLS, ...servers], choices)),
    ),
  );
  return listOf(tool, 'a list of tools, such as ["view", "edit"]');
}

/** The one schema of `squad.config.ts` and `.json`. It adds no defaults, so its output is what the user set. */
// biome-ignore lint/nursery/useExplicitReturnType: the config's type is inferred from this
export function configSchema(known: Known) {
  const model = text("a model's name");
  const skill = nameAmong(known.skills, (name) => [
    `There is no skill ${JSON.stringify(name)}.`,
    "Name a folder of .squad/skills/.",
  ]);
  const server = nameAmong(known.servers, (name) => [
    `There is no MCP server ${JSON.stringify(name)}.`,
    "Name a key of mcpServers.",
  ]);
  const variable = v.pipe(v.string("a name"), v.regex(/^[A-Za-z_]\w*$/, "a variable's name, without $ or a value"));
  const shell = v.union(
    [oneOf("ask", "allow", "deny"), v.array(text("a command"))],
    '"ask", "allow", "deny" or a list of commands',
  );
  const agent = section({
    role: key(text("a role"), "What it does, in a few words. Default: the Role in its charter."),
    model: key(model, "Its model. Default: defaultModel, or on an agent program that program's own."),
    program: key(program, "The agent program that does its tasks in a run. Default: team.program."),
    programArgs: key(
      listOf(v.string("an argument"), 'a list of arguments, such as ["--effort", "high"]'),
      "Added to that program's command line.",
    ),
    tools: key(toolsSchema(known), "The tools that it may use. Default: those in its tools.json, else all."),
    skills: key(listOf(skill, "a list of skills"), "Its skills. Default: all."),
    mcpServers: key(listOf(server, "a list of server names"), "Which of mcpServers it gets. Default: all."),
  });
  return section({
    $schema: key(v.string("a path"), "Lets an editor complete a JSON config."),
    version: key(v.literal(CONFIG_VERSION, `${CONFIG_VERSION}`), "The version of this format."),
    name: key(text("a name"), "The team's name. Default: the name of the project's folder."),
    defaultModel: key(model, "The model of every agent that names none, and of the coordinator."),
    coordinator: key(
      section({
        model: key(model, "Its model. Default: defaultModel."),
        maxParallel: key(wholeNumber(1, 64), "How many agents work at once. Default 4."),
        responseTimeout: key(wholeNumber(100, 2 ** 31 - 1), "Milliseconds of silence that end a turn. Default 120000."),
        maxSteps: key(wholeNumber(1), "The most model calls in one turn. Default 100."),
      }),
      "The coordinator, and the limits that it keeps.",
    ),
    agents: key(mapOf(agent, agentNameSchema(known)), "Settings for agents, by their folders in .squad/agents/."),
    routing: key(
      section({ patterns: key(routesSchema(agentNameSchema(known)), "Tried before those in .squad/routing/.") }),
      "Which requests go straight to which agent.",
    ),
    hooks: key(
      section({
        reviewerLockouts: key(flag, "Keeps an author out of files that a reviewer rejected. Default true."),
        decisionCapture: key(flag, "Appends decisions to decisions/active.md and shares them. Default true."),
        piiScrubbing: key(flag, "Masks e-mail addresses and secrets. Default true."),
      }),
      "Rules that are enforced by code.",
    ),
    sessions: key(
      section({
        infinite: key(flag, "Compacts a long conversation in the background. Default true."),
        compactionThreshold: key(fraction, "How full the context is when that starts. Default 0.8."),
        persistMemory: key(flag, "Adds what an agent learned to its memory when Squad closes. Default false."),
      }),
      "Agents' conversations.",
    ),
    provider: key(providerSchema, "Your own model provider. Default: a Copilot login."),
    permissions: key(
      section({
        shell: key(shell, 'Whether agents may run commands, or a list of those that need no asking. Default "ask".'),
        env: key(listOf(variable, "a list of names"), "Further environment variables that agents get."),
      }),
      "What agents may do.",
    ),
    mcpServers: key(mapOf(serverSchema, serverName), "MCP servers, by name."),
    log: key(
      section({
        rotate: key(oneOf("size", "daily"), 'When a new log is begun. Default "size".'),
        maxBytes: key(wholeNumber(1000), "The size at which it is. Default 5000000."),
        keep: key(wholeNumber(1), "How many old logs are kept. Default 5."),
      }),
      "The orchestration log.",
    ),
    ...sectionsSchema.entries,
    custom: key(mapOf(v.unknown()), "Anything of your own. Squad only hands it on."),
  });
}

export type SquadConfig = v.InferOutput<ReturnType<typeof configSchema>>;
export type Provider = v.InferOutput<typeof providerSchema>;
