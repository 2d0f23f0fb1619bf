import { type Branches, openBranches, type Repository } from "@squad/git";
import type { TeamStore } from "@squad/registry";
import type { RunState } from "@squad/run";
import type { RemoteRun, RemoteRunTools, RemoteWorkers } from "@squad/run/internal";
import { ABSENT_AFTER_MS, presentAgents } from "../jobs/agents.ts";
import { type JobServer, openJobServer, requirePostgres } from "../jobs/job-server.ts";
import { RunQueue } from "../jobs/run-queue.ts";
import { type RunPlace, Transport } from "../transport.ts";
import { type Reports, whyUncounted } from "./budget.ts";
import { Dispatcher } from "./dispatcher.ts";
import { RemoteAttempts } from "./remote-attempts.ts";
import { RunRefs } from "./run-refs.ts";

const DEFAULT_LEASE_MS = 600_000;
const PUSH_EVERY_MS = 60_000;
/** Each push gets slower with the number of refs, so a long run does not leave them all to its end. */
const MERGES_BETWEEN_TIDYING = 200;

export interface RemoteWorkersOptions {
  store: TeamStore;
  repository: Repository;
  /** The name of the git remote. */
  remote: string;
  /** For how many milliseconds a worker may be silent before another goes on with its task. */
  heartbeatTimeout?: number | undefined;
  reports: Reports;
  onWarning?: ((message: string) => void) | undefined;
}

/** Checks the store and the remote's name, and changes nothing. Close what it gives. */
export async function openRemoteWorkers(
  options: RemoteWorkersOptions,
): Promise<RemoteWorkers & { close(): Promise<void> }> {
  const { store, repository, reports } = options;
  requirePostgres(store);
  const [transport, branches] = await Promise.all([
    Transport.open(repository, options.remote),
    openBranches(repository),
  ]);
  const server = await openJobServer(store);
  const warn = withoutRepeats(options.onWarning);
  const leaseMs = options.heartbeatTimeout ?? DEFAULT_LEASE_MS;
  const known = new Map<string, RunRefs>();
  function refsOf({ name, branch }: RunPlace): RunRefs {
    const refs = known.get(name) ?? new RunRefs(transport, branches, { name, branch }, warn);
    known.set(name, refs);
    return refs;
  }
  const unusable = (error: unknown): never => {
    throw transport.unusable(error, "Check that you can fetch from it and push to it.");
  };
  return {
    agents: async () => (await presentAgents(server, ABSENT_AFTER_MS)).map(({ name }) => name),
    branchesUnder: async (folder) =>
      [...(await transport.remote.list(`refs/heads/${folder}`).catch(unusable)).keys()].map((ref) =>
        ref.slice("refs/heads/".length),
      ),
    restore: (state) => refsOf(state).restore(state).catch(unusable),
    pushBranch: (run) => refsOf(run).pushBranch(run.tip).catch(unusable),
    join: (state, tools) => joinRun(state, tools, { server, refs: refsOf(state), branches, warn, leaseMs, reports }),
    close: server.close,
  };
}

interface Parts {
  server: JobServer;
  refs: RunRefs;
  branches: Branches;
  leaseMs: number;
  reports: Reports;
  warn(message: string): void;
}

async function joinRun(
  state: RunState,
  tools: RemoteRunTools,
  { server, refs, branches, leaseMs, reports, warn }: Parts,
): Promise<RemoteRun> {
  const run = { name: state.name, branch: state.branch };
  const queue = new RunQueue(server, run.name, leaseMs);
  const dispatcher = new Dispatcher({
    ...{ server, queue, leaseMs, warn },
    onAgents(agents): void {
      const objections = agents.map((agent) => whyUncounted(agent, state.rules.budget, reports));
      for (const objection of new Set(objections)) if (objection) warn(objection);
      tools.onAgents(agents.filter((_, at) => !objections[at]).map(({ name, program }) => ({ name, program })));
    },
  });
  let latest = state;
  const pushEvery = Math.min(PUSH_EVERY_MS, leaseMs / 2);
  const attempts = new RemoteAttempts({
    run,
    tools,
    queue,
    dispatcher,
    refs,
    branches,
    pushEvery,
    current: (): RunState => latest,
  });
  await attempts.findLeftovers();
  await dispatcher.start();

  // Nothing depends on these. What they leave undone, a later run clears away.
  const chores = new Set<Promise<unknown>>();
  const inBackground = (chore: Promise<unknown>): void => {
    const quiet = chore.catch(() => {}).finally(() => chores.delete(quiet));
    chores.add(quiet);
  };
  const tidyRefs = (now: RunState): void => inBackground(refs.tidy(now, (job) => attempts.isInUse(job)));
  let merges = 0;

  return {
    attempt: (request, watch, here) => attempts.attempt(request, watch, here),
    onLanded: (tip, signal) =>
      refs
        .patiently(() => refs.pushBranch(tip), signal)
        .catch(() => warn(`${run.branch} is not pushed yet. Resume the run on this machine, or push it.`)),
    onEvent(event, now): void {
      latest = now;
      if (event.type === "saved" || event.type === "sent-back" || event.type === "failed")
        inBackground(attempts.forget(event.task));
      merges += event.type === "merged" ? event.tasks.length : 0;
      if (merges < MERGES_BETWEEN_TIDYING) return;
      merges = 0;
      tidyRefs(now);
    },
    async leave(last): Promise<void> {
      await dispatcher.stop();
      if (last) {
        tidyRefs(last);
        for (const each of dispatcher.queues) inBackground(dispatcher.tell(each, { type: "run-ended", run: run.name }));
        inBackground(queue.tidy());
      }
      await Promise.all(chores);
    },
  };
}

/** Many attempts may meet one fault at once. */
function withoutRepeats(onWarning: RemoteWorkersOptions["onWarning"]): (message: string) => void {
  let last: string | undefined;
  return (message) => {
    if (message !== last) onWarning?.(message);
    last = message;
  };
}
