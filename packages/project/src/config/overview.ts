import { openDecisionLog } from "@squad/decisions";
import type { Context } from "../context.ts";
import { linksDespiteBeads } from "../team/beads-export.ts";

export interface Overview {
  name: string;
  file: string;
  /** The type of the user's own provider; null means a Copilot login. */
  provider: string | null;
  agents: { name: string; displayName: string; role: string; model: string | null; routes: number }[];
  skills: string[];
  /** Null if the tasks cannot be read. */
  openTasks: number | null;
  /** The notes in `decisions/inbox/` that a merge would take. */
  pendingDecisions: number;
}

export async function readOverview(context: Context): Promise<Overview> {
  const team = await context.project().config();
  const { root, state: stateFolder } = context.layout;
  const inbox = await openDecisionLog({ root, stateFolder }).mergeInbox({ dryRun: true });
  return {
    name: team.name,
    file: team.file,
    provider: team.provider && (team.provider.type ?? "openai"),
    agents: team.agents.map(({ name, displayName, role, model }) => {
      return { name, displayName, role, model, routes: team.routes.filter(({ agent }) => agent === name).length };
    }),
    skills: team.skills.map(({ name }) => name),
    openTasks: await countOpenTasks(context),
    pendingDecisions: inbox.merged.length,
  };
}

async function countOpenTasks(context: Context): Promise<number | null> {
  try {
    const links = await linksDespiteBeads(context);
    return new Set(links.filter(({ open }) => open).map(({ task }) => task)).size;
  } catch (error) {
    context.onWarning?.((error as Error).message);
    return null;
  }
}
