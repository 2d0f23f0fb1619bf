import type { ProgramName } from "./catalogue.ts";

const trustFolder = (name: string): string => `Start ${name} in this project, and say that you trust the folder`;

/** What a person does so that a program loads the project's hook, or its MCP server. */
export const TRUST_STEPS: Record<ProgramName, { hook: string; mcp: string }> = {
  claude: { hook: `${trustFolder("claude")}.`, mcp: `${trustFolder("claude")}. Then approve the server when it asks.` },
  codex: {
    hook: `${trustFolder("codex")}. Then review the hook with /hooks, or Codex skips it without a word.`,
    mcp: `${trustFolder("codex")}.`,
  },
  copilot: {
    hook: `${trustFolder("copilot")}, for future sessions too.`,
    mcp: `${trustFolder("copilot")}, for future sessions too.`,
  },
  gemini: {
    hook: `${trustFolder("gemini")}. --skip-trust is not enough.`,
    mcp: `${trustFolder("gemini")}. --skip-trust is not enough.`,
  },
};
