import type { WorkerEvent, WorkForRunsOptions } from "@squad/project";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, caution, command, good, quiet } from "../../output/blocks.ts";
import { LiveRegion } from "../../output/live.ts";
import { standardError } from "../../output/streams.ts";
import { onStopSignal } from "../../stop-signals.ts";

type Options = Omit<WorkForRunsOptions, "program"> & { with?: string };

export const worker: Handler<Options> = async ({ options: { with: program, ...options }, json, project }) => {
  const region = json ? undefined : new LiveRegion(standardError());
  const stopping = new AbortController();
  const stop = (): void => {
    if (!stopping.signal.aborted) region?.say(["Stopping the agents, and pushing what they have done."]);
    stopping.abort();
  };
  const stopListening = onStopSignal(stop);
  try {
    const onEvent = (event: WorkerEvent): void => region?.say([lineOf(event)]);
    const summary = await (await project()).workForRuns({ ...options, program, signal: stopping.signal, onEvent });
    const delivered = summary.jobs.filter(({ outcome }) => outcome === "delivered").length;
    const why = stopping.signal.aborted ? "Stopped" : `No task came for ${options.idle}`;
    const view = (): Block[] => [
      [`${why}. ${count(delivered, "task")} delivered. To see the runs: `, command("squad team runs")],
    ];
    return { data: summary, view };
  } finally {
    region?.end();
    stopListening();
  }
};

function lineOf(event: WorkerEvent): Block {
  if (event.type === "ready") return `Waiting for tasks, as ${event.agents.join(", ")}. Ctrl-C stops.`;
  const { agent, task } = event;
  if (event.type === "job-started") return [quiet("started    "), `${agent}  ${task}: ${event.title}`];
  if (event.outcome === "delivered") return [good("delivered  "), `${agent}  ${task}`];
  if (event.outcome === "unfinished") return [caution("unfinished "), `${agent}  ${task}`];
  const kept = event.ref ? ` The work is kept on the remote, as ${event.ref}` : "";
  return [caution("too late   "), `${agent}  ${task} has gone on without it.${kept}`];
}
