import { hostname } from "node:os";
import { messageOf } from "@squad/errors";
import { openBranches } from "@squad/git";
import { ABSENT_AFTER_MS, Presence } from "../jobs/agents.ts";
import { openJobServer, requirePostgres } from "../jobs/job-server.ts";
import { WorkerQueue } from "../jobs/worker-queue.ts";
import { pause } from "../keep-trying.ts";
import { RemoteError } from "../remote-error.ts";
import { Transport } from "../transport.ts";
import { HeldJobs } from "./held-jobs.ts";
import type { ServeOptions, WorkerSummary } from "./options.ts";
import { Workspaces } from "./workspaces.ts";

const HEARTBEAT_MS = 1000;
const POLL_MS = 250;
/** The next job tends to come just after another has come or ended. */
const EAGER_POLL_MS = 40;
const EAGER_FOR_MS = 1000;

/** Does the jobs that this project's runs send to the agents, until it is stopped or has been idle for long enough. */
export async function serve(options: ServeOptions): Promise<WorkerSummary> {
  const { store, repository, worker } = options;
  requirePostgres(store);
  const [transport, branches] = await Promise.all([
    Transport.open(repository, options.remote),
    openBranches(repository),
  ]);
  await transport.remote.list("refs/squad").catch((error: unknown) => {
    throw transport.unusable(error, "Check that you can fetch from it and push to it.");
  });
  const server = await openJobServer(store);
  const stop = new AbortController();
  const ending = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const agents = [...new Set(options.agents)];
  // Each machine has a login of its own, and so a usage limit of its own. Two workers' commands may have nothing in common.
  const programOf = (name: string): string =>
    `${worker.programOf?.(name) || `the command of ${agents[0]}`} on ${hostname()}`;
  const presence = new Presence(
    server,
    agents.map((name) => ({ name, program: programOf(name) })),
  );
  const queue = new WorkerQueue(server, presence.queue);
  const workspaces = new Workspaces(options, branches, transport, presence.queue);
  const jobs = new HeldJobs({ options, queue, transport, workspaces, ending });
  const finished = new AbortController();
  let beating: Promise<unknown> | undefined;
  try {
    await queue.create();
    await takeNames(presence, options, ending);
    if (ending.aborted) return { agents, jobs: [] };
    beating = beat(presence, jobs, options, { ending, finished: finished.signal }).catch((error: unknown) => {
      stop.abort();
      return error;
    });
    await workspaces.recover();
    await queue.failLeftovers();
    options.onEvent?.({ type: "ready", agents });
    while (!ending.aborted && jobs.idleFor < (options.idle ?? Number.POSITIVE_INFINITY)) {
      for (const { id, text } of await queue.take()) jobs.receive(id, text);
      await Promise.race([
        pause(jobs.sinceLastChange < EAGER_FOR_MS ? EAGER_POLL_MS : POLL_MS, ending),
        jobs.nextEnd(),
      ]);
    }
  } finally {
    stop.abort();
    await jobs.settle();
    finished.abort();
    await beating;
    await presence.leave().catch(() => {});
    await workspaces.closeAll().finally(server.close);
  }
  const fault = await beating;
  if (fault) throw fault;
  return { agents, jobs: jobs.served };
}

/** A worker that was killed a moment ago still has its names, so this waits for as long as that could be. */
async function takeNames(presence: Presence, { onWarning }: ServeOptions, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + ABSENT_AFTER_MS + 2 * HEARTBEAT_MS;
  for (let tries = 0; !signal.aborted; tries++) {
    const taken = await presence.announce();
    if (taken.length === 0) return;
    await presence.leave();
    if (performance.now() > deadline) throw inUse(taken);
    if (tries === 0) onWarning?.(`Another worker had ${taken.join(", ")} a moment ago. Waiting to see if it is gone.`);
    await pause(HEARTBEAT_MS, signal);
  }
}

/** Renews the leases until `finished`. From `ending` on, the agents are withdrawn, so that they get no more jobs. */
async function beat(
  presence: Presence,
  jobs: HeldJobs,
  { onWarning }: ServeOptions,
  { ending, finished }: { ending: AbortSignal; finished: AbortSignal },
): Promise<void> {
  for (let isInTouch = true; !finished.aborted; await pause(HEARTBEAT_MS, ending.aborted ? finished : ending)) {
    let taken: string[] = [];
    try {
      await jobs.renew();
      if (ending.aborted) await presence.leave();
      else taken = await presence.announce();
      isInTouch = true;
    } catch (error) {
      if (isInTouch) onWarning?.(`${messageOf(error)} The agents go on meanwhile.`);
      isInTouch = false;
    }
    if (taken.length > 0) throw inUse(taken);
  }
}

function inUse(names: string[]): RemoteError {
  return new RemoteError("agent-in-use", `Another worker has ${names.join(", ")}. Give each worker its own --agents.`);
}
