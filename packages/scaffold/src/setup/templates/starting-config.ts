import { type ConfigFormat, renderConfig } from "../render-config.ts";
import type { Toolchain } from "../toolchains.ts";
import { findRole } from "./roles.ts";

const COMMENTS = {
  routing: "A request with one of these phrases goes straight to that agent. The coordinator takes the rest.",
  sessions: "Agents keep what they learn from one session to the next.",
  team: "For `squad team run`: install prepares each worktree, and verify must pass before a task is merged.",
  specs: "The folders that `squad spec` looks after.",
};

export const DECISIONS_PATH = ".squad/decisions/active.md";

export const DECISIONS = `# Decisions

What this team has settled, and why. Every agent reads this before it starts work.
`;

export function startingConfig(
  project: {
    name: string;
    agents: string[];
    specFolders: string[];
    toolchain: Toolchain;
    program?: string | undefined;
  },
  format: ConfigFormat,
): string {
  const { setup, test } = project.toolchain;
  const { program } = project;
  const patterns = project.agents.flatMap((agent) => {
    const role = findRole(agent);
    return role ? [{ match: role.phrases, agent }] : [];
  });
  const config = {
    // A second "$" keeps the config from reading this as an environment variable.
    name: project.name.replace(/\$(?=\{[A-Za-z_]\w*\})/g, () => "$$"),
    routing: patterns.length > 0 ? { patterns } : undefined,
    hooks: { reviewerLockouts: true, decisionCapture: true, piiScrubbing: true },
    sessions: { persistMemory: true },
    team: program || setup || test ? { program, install: setup, verify: test } : undefined,
    specs: project.specFolders.length > 0 ? { roots: project.specFolders } : undefined,
  };
  return renderConfig(config, format, COMMENTS);
}
