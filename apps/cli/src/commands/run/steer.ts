import type { SteeringRequest } from "@squad/run";
import { type RunChoice, type Steered, TeamRefusal } from "@squad/team";
import { shortener, squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import { Refusal } from "../../errors.ts";
import { type Block, command } from "../../output/blocks.ts";

export const tell = steering(([task = "", ...words]) => ({ type: "tell", task, text: words.join(" ") }));
export const retry = steering(([task = ""]) => ({ type: "retry", task }));
export const approve = steering(([task = ""]) => ({ type: "approve", task }));
export const stop = steering(([task]) => ({ type: "stop", task }));
export const pause = steering(() => ({ type: "pause" }));
export const unpause = steering(() => ({ type: "unpause" }));

function steering(requestOf: (args: string[]) => SteeringRequest): Handler<RunChoice> {
  return async ({ args, options, project }) => {
    const request = requestOf(args);
    const steered = await (await project()).steer(request, options).catch((error) => {
      throw error instanceof TeamRefusal ? new Refusal(error.code, error.message) : error;
    });
    const { state, status, task } = steered;
    const data = { run: state.name, state: status, task: task && { id: task.id, state: task.state } };
    return { data, view: () => view(request, steered) };
  };
}

function view(request: SteeringRequest, steered: Steered): Block[] {
  const said = steeredLine(request, steered);
  if (isUnderWay(steered) || (!steered.task && request.type === "stop")) return [said];
  const resume = command(squadCommand("team", "run", ...steered.state.targets, "--resume"));
  return [said, ["The run is not under way, so this takes effect with: ", resume]];
}

/** What comes of a request, in a sentence. */
export function steeredLine(request: SteeringRequest, steered: Steered): string {
  const { state: run, task } = steered;
  if (!task && request.type === "stop")
    return `The run ${run.name} ${isUnderWay(steered) ? "stops, and keeps its work" : "is not under way"}.`;
  const name = task ? shortener(run.ids)(task.id) : `The run ${run.name}`;
  const said = {
    tell: "goes on with your message",
    retry: "is tried again",
    approve: "is approved, and goes to the queue",
    stop: "stops, and its work is kept",
    pause: "is paused, and starts no new task",
    unpause: "goes on",
  }[request.type];
  return `${name} ${said}.`;
}

function isUnderWay({ status }: Steered): boolean {
  return status === "running" || status === "paused";
}
