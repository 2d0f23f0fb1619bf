import { basename } from "node:path";
import { HygieneError, parseDuration } from "@squad/hygiene";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";
import { openProjectSpecs, openStore } from "../spec/open-specs.ts";
import type { ProjectReport, ReportOptions } from "./part.ts";
import { overviewOfSpecs } from "./specs-overview.ts";
import { overviewOfTeam } from "./team-overview.ts";

export async function gatherReport(context: Context, options: ReportOptions): Promise<ProjectReport> {
  const { paths = [], olderThan = "90d", session } = options;
  const { root } = context.layout;
  // Refused before any work, also where there are no specs.
  parseDuration(olderThan);
  const team = await overviewOfTeam(context, session);
  const specs = await openProjectSpecs(warningOnce(context), paths, () => openStore(context), { scanOnce: true })
    .then(async (opened) =>
      overviewOfSpecs(opened, { root, paths, olderThan, knowsTasks: await canReadTasks(context) }),
    )
    .catch((error: unknown) => {
      if (team && error instanceof HygieneError && error.code === "no-specs-folder") return null;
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
