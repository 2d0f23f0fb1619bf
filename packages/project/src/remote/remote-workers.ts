import type { Repository } from "@squad/git";
import { parseDuration } from "@squad/hygiene";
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
    onWarning: context.onWarning,
  });
}
