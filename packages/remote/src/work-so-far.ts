import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Repository } from "@squad/git";
import { mergeBase } from "@squad/git/internal";
import type { TeamStore } from "@squad/registry";
import type { TaskWork } from "@squad/run";
import { openJobServer } from "./jobs/job-server.ts";
import { type AttemptJob, decode } from "./jobs/messages.ts";
import { RunQueue, type SentJob } from "./jobs/run-queue.ts";
import { refOfJob, Transport } from "./transport.ts";

const LONGEST_WAIT_MS = 10_000;
const POLL_MS = 100;

export interface WorkSoFarOptions {
  store: TeamStore;
  repository: Repository;
  /** The name of the git remote. */
  remote: string;
  run: string;
  task: string;
}

/**
 * Asks the worker that has a task to push what it has written, and fetches that. Of a worker that does not answer, it
 * gives the last push. Null if no worker has the task.
 */
export async function fetchWorkSoFar(options: WorkSoFarOptions): Promise<TaskWork | null> {
  const { store, repository, remote, run, task } = options;
  const transport = await Transport.open(repository, remote);
  const server = await openJobServer(store);
  const asked = await askToPush(new RunQueue(server, run, LONGEST_WAIT_MS), task).finally(server.close);
  if (!asked) return null;
  const { request, start } = asked.sent;
  const ref = refOfJob(run, request.task.key, asked.id);
  const onto = request.onto.at(-1) as string;
  const commit = (await transport.remote.list(ref)).get(ref) ?? start ?? onto;
  await transport.fetch(asked.sent.run, [commit, onto]);
  return { commit, base: (await mergeBase(repository, commit, onto)) ?? commit };
}

async function askToPush(queue: RunQueue, task: string): Promise<(SentJob & { sent: AttemptJob }) | undefined> {
  const jobs = (await queue.attempts()).map(({ text, ...job }) => ({
    ...job,
    sent: decode("toWorker", text) as AttemptJob,
  }));
  const job = jobs.findLast(({ sent }) => sent.request.task.id === task);
  if (job?.state !== "active") return undefined;
  const asking = { id: randomUUID(), queue: job.queue };
  await queue.send(asking, { type: "push", job: job.id });
  // The worker removes the message once it has pushed.
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (performance.now() < deadline && (await queue.has(asking))) await sleep(POLL_MS);
  await queue.remove(asking);
  return job;
}
