import { needsPerson, type RunState, type TaskProgress } from "@squad/run";
import { shortener, squadCommand } from "@squad/words";
import { type Block, caution, command, type Line } from "../../output/blocks.ts";

const MOST_SHOWN = 10;

/** The questions and reviews that wait for a person, each with the command that settles it. */
export function needsView(run: RunState): Block[] {
  const short = shortener(run.ids);
  return needsPerson(run)
    .filter(({ state }) => state !== "failed")
    .slice(0, MOST_SHOWN)
    .flatMap((task) => needLines(task, short(task.id)));
}

export function needLines({ state, question }: Pick<TaskProgress, "state" | "question">, name: string): Line[] {
  const team = (verb: string): string => squadCommand("team", verb, name);
  if (state === "asking")
    return [
      [caution(`${name} asks:`), ` ${question}`],
      ["  To answer: ", command(`${team("tell")} <text>`)],
    ];
  return [
    [caution(`${name} waits for your review:`), " ", command(team("diff"))],
    ["  Then: ", command(team("approve")), ", or ", command(`${team("tell")} <text>`)],
  ];
}
