import { basename } from "node:path";
import { HygieneError, parseDuration } from "@squad/hygiene";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";
import { openProjectSpecs, openStore } from "../spec/open-specs.ts";
import type { ProjectReport, ReportOptions } from "./part.ts";
import { planFolders } from "./plan-folders.ts";
import { overviewOfSpecs, type SpecsOverview } from "./specs-overview.ts";
import { overviewOfTeam } from "./team-overview.ts";

export async function gatherReport(context: Context, options: ReportOptions): Promise<ProjectReport> {
  const { paths = [], olderThan = "90d", session } = options;
  const { root } = context.layout;
  // Refused before any work, also where there are no specs.
  parseDuration(olderThan);
  const team = await overviewOfTeam(context, session);
  const quiet = warningOnce(context);
  const overviewOf = async (chosen: string[]): Promise<SpecsOverview> => {
    const opened = await openProjectSpecs(quiet, chosen, () => openStore(context), { scanOnce: true });
    return overviewOfSpecs(opened, { root, paths: chosen, olderThan, knowsTasks: await canReadTasks(context) });
  };
  const specs = await overviewOf(paths).catch(async (error: unknown) => {
    if (!(error instanceof HygieneError && error.code === "no-specs-folder")) throw error;
    // Many planning tools keep their files in no folder of specs.
    const folders = await planFolders(await context.project().specs());
    if (folders.length > 0) return overviewOf(folders);
    if (team) return null;
    throw error;
  });
  return { name: basename(root), madeAt: new Date().toISOString(), specs, team };
}

async function canReadTasks({ project }: Context): Promise<boolean> {
  try {
    await project().taskLinks();
    return true;
  } catch (error) {
    // Listing the specs warns of it.
    if (error instanceof ProjectError && error.code === "tasks-unreadable") return false;
    throw error;
  }
}

/** A report asks about the specs several times, and each answer would repeat the warnings. */
function warningOnce(context: Context): Context {
  const given = new Set<string>();
  return {
    ...context,
    onWarning(message): void {
      if (!given.has(message)) context.onWarning?.(message);
      given.add(message);
    },
  };
}
