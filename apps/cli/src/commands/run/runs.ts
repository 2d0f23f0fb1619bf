import { stagesOf } from "@squad/team/internal";
import { count, lasting } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, command } from "../../output/blocks.ts";
import { stagesView, tallyOf } from "../team/run-view.ts";
import { toned } from "../team/words.ts";
import { needsView } from "./needs.ts";
import { spent } from "./spent.ts";

const MOST_SHOWN = 20;

export const runs: Handler<object> = async ({ project }) => {
  const views = await (await project()).runs();
  const view = (): Block[] => {
    if (views.length === 0) return [["There has been no run. To start one: ", command("squad team run <target>")]];
    const rows = views
      .slice(0, MOST_SHOWN)
      .map(({ status, state }) => [
        state.name,
        toned(status),
        `${lasting(Date.now() - state.startedAt)} ago`,
        [tallyOf(state.tasks), spent(state)].filter(Boolean).join("; "),
      ]);
    const more = views.length - MOST_SHOWN;
    const inFull = views.filter(({ status }, index) => index === 0 || status === "running" || status === "paused");
    return [
      { head: ["RUN", "STATE", "STARTED", "TASKS"], rows },
      ...(more > 0 ? [`and ${count(more, "more", "more")}, which --json lists`] : []),
      ...inFull.flatMap((each) => ["", ...stagesView(stagesOf(each)), ...needsView(each.state)]),
    ];
  };
  return { data: { runs: views.map(stagesOf) }, view };
};
