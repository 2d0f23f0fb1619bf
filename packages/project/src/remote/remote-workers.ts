import type { Repository } from "@squad/git";
import { parseDuration } from "@squad/hygiene";
import { givesCost, isProgramName } from "@squad/programs/internal";
import { openRemoteWorkers } from "@squad/remote/internal";
import type { Context } from "../context.ts";

/** The workers on other machines, for one run. Close what it gives. */
export async function remoteWorkersOf(
  context: Context,
  repository: Repository,
  remote: string,
): ReturnType<typeof openRemoteWorkers> {
  const { heartbeatTimeout: timeout } = await context.project().configSection("team");
  const heartbeatTimeout = timeout === undefined ? undefined : parseDuration(timeout);
  return openRemoteWorkers({
    store: await context.teamStore(),
    repository,
    remote,
    heartbeatTimeout,
    reports: (program) => (!isProgramName(program) ? "nothing" : givesCost(program) ? "cost" : "tokens"),
    onWarning: context.onWarning,
  });
}
