import { routeRequest } from "@squad/config";
import { parseDuration } from "@squad/hygiene";
import type { TeamStore } from "@squad/registry";
import { createTeam, type Team } from "@squad/team";
import type { Context } from "../context.ts";
import { beadsExportProblem, warnOfBeads } from "./beads-export.ts";
import { mainBeadsFile } from "./beads-file.ts";
import { specFacts } from "./spec-facts.ts";

export async function openTeam(context: Context, store: () => Promise<TeamStore>): Promise<Team> {
  const project = context.project();
  const [{ heartbeatTimeout }, charteredAgents, beadsFile] = await Promise.all([
    project.configSection("team"),
    project.charteredAgents(),
    mainBeadsFile(context),
  ]);
  warnOfBeads(context, beadsExportProblem(beadsFile));
  return createTeam({
    store: await store(),
    root: project.root,
    heartbeatTimeout: heartbeatTimeout === undefined ? undefined : parseDuration(heartbeatTimeout),
    beadsFile,
    charteredAgents,
    ...(await specFacts(context)),
    router: () => openRouter(context),
  });
}

/** Routes only improve a plan, so a team that does not compile does not stop one. */
async function openRouter({ project, onWarning }: Context): Promise<(text: string) => string | null> {
  try {
    const team = project().hasConfig() ? await project().config() : null;
    return (text) => team && routeRequest(team, text).agent;
  } catch (error) {
    if ((error as Error).name !== "ConfigError") throw error;
    onWarning?.(`Routes are not used. ${(error as Error).message}`);
    return () => null;
  }
}
