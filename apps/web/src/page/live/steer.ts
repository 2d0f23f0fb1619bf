import type { SteeringRequest } from "@squad/run";
import { post } from "./api.ts";
import type { ShownRun } from "./runs/shown-run.ts";

/** Sends a request to a run, and gives the words that confirm it. */
export async function steer({ run, isLive }: ShownRun, request: SteeringRequest, done: string): Promise<string> {
  await post("steer", { run: run.name, request });
  return isLive ? done : `${done} It takes effect when the run is resumed.`;
}
