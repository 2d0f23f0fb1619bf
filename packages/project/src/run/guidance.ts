import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { ConfigError } from "@squad/config";
import type { Context } from "../context.ts";

/** An agent's charter and the team's active decisions, as they are in the user's checkout. */
export async function guidanceOf(
  context: Context,
  agent: string,
): Promise<{ charter: string | null; decisions: string | null }> {
  const file = join(context.layout.squad, "decisions", "active.md");
  const decisions = existsSync(file) ? legacyHookDecode(readFileSync(file)).trim() : "";
  return { charter: await charterOf(context, agent), decisions: decisions || null };
}

/** A team that does not compile does not stop a run that needs none. */
async function charterOf({ project }: Context, agent: string): Promise<string | null> {
  try {
    const { agents = [] } = project().hasConfig() ? await project().config() : {};
    return agents.find(({ name }) => name.toLowerCase() === agent.toLowerCase())?.charter ?? null;
  } catch (error) {
    if (error instanceof ConfigError) return null;
    throw error;
  }
}
