import type { Problem } from "./config-error.ts";
import type { McpServer, Provider, Sections } from "./schema/config.ts";

/** Everything under `.squad/` that describes a team, checked and with defaults filled in. `${VAR}` is still as written. */
export interface CompiledTeam extends Sections {
  name: string;
  /** The config file, relative to the project root. */
  file: string;
  coordinator: Coordinator;
  /** Sorted by name. */
  agents: CompiledAgent[];
  skills: Skill[];
  /** In the order in which they are tried. */
  routes: CompiledRoute[];
  hooks: { reviewerLockouts: boolean; decisionCapture: boolean; piiScrubbing: boolean };
  sessions: { infinite: boolean; compactionThreshold: number; persistMemory: boolean };
  /** Null means a Copilot login. */
  provider: Provider | null;
  /** The commands of a list are allowed, and any other is asked about. */
  permissions: { shell: "ask" | "allow" | "deny" | string[]; env: string[] };
  log: { rotate: "size" | "daily"; maxBytes: number; keep: number };
  custom: Record<string, unknown>;
  /** What was passed over, such as an agent's folder with no charter. */
  notes: Problem[];
}

export interface Coordinator {
  /** Null leaves the choice to the runtime. */
  model: string | null;
  maxParallel: number;
  /** Milliseconds of silence. */
  responseTimeout: number;
  /** Model calls in one turn of any agent. */
  maxSteps: number;
  /** The text of `team.md`, or "". */
  briefing: string;
}

/** All that starting an agent takes. */
export interface CompiledAgent {
  /** Its folder under `.squad/agents/`. */
  name: string;
  /** From `casting/registry.json`, else `name`. */
  displayName: string;
  role: string;
  charter: string;
  /** Null leaves the choice to the runtime. */
  model: string | null;
  /** What the config sets for it on an agent program. `model` is its own, as `defaultModel` is the runtime's. */
  onProgram?: { program?: Sections["team"]["program"]; args?: string[] | undefined; model?: string | undefined };
  /** Portable names; `*` is all. */
  tools: string[];
  /** With those that they depend on. */
  skills: Skill[];
  /** Those of the config that it may use, and those of its skills. */
  mcpServers: Record<string, McpServer>;
}

export interface Skill {
  /** Its folder under `.squad/skills/`. */
  name: string;
  description: string;
  /** `SKILL.md` without its front matter. */
  text: string;
  /** Relative to the project root. */
  folder: string;
  version: string | null;
  dependencies: string[];
  mcpServers: Record<string, McpServer>;
}

export interface CompiledRoute {
  match: { regex: string; flags: string } | string[];
  agent: string;
  /** Where it is written, relative to the project root. */
  file: string;
}
