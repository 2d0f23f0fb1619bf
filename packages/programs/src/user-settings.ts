import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import * as v from "valibot";
import type { ProgramName } from "./catalogue.ts";

/** Where a program keeps the user's own settings. */
export function userFolder(name: ProgramName, environment: NodeJS.ProcessEnv): string {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, GEMINI_CLI_HOME } = environment;
  const moved = {
    claude: CLAUDE_CONFIG_DIR,
    codex: CODEX_HOME,
    copilot: COPILOT_HOME,
    gemini: GEMINI_CLI_HOME && join(GEMINI_CLI_HOME, ".gemini"),
  };
  return moved[name] || join(homeFolder(environment), `.${name}`);
}

export function homeFolder(environment: NodeJS.ProcessEnv): string {
  return (process.platform === "win32" ? environment.USERPROFILE : environment.HOME) || homedir();
}

/** Part of a program's JSON or TOML file. Undefined if that part is missing or unreadable: the program reports that. */
export function readSettings<T>(file: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    return v.parse(schema, file.endsWith(".toml") ? parseToml(text) : parseJson(text));
  } catch {
    return undefined;
  }
}
