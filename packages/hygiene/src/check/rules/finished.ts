import { explainOwnSigns, ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import { pathArgument, shellCommand } from "@squad/words";
import { layoutOf } from "../../tidy/layout.ts";
import type { Evidence, Problem, Rule } from "../rule.ts";
import { mainSpecOf } from "../works.ts";

export const finished: Rule<"finished"> = {
  name: "finished",
  meaning: "A finished spec is not archived.",
  severity: "note",
  advice: 'Archive it, with "squad spec archive --finished" or with the tool that made it.',
  find,
};

async function find({ survey, works }: Evidence): Promise<Problem[]> {
  const layout = layoutOf(survey);
  const problems: Problem[] = [];
  for (const work of works) {
    const { verdict, finished, standing, open, ticked } = work.own;
    if (!finished || verdict === "archived") continue;
    const tool = work.isBundle ? ownArchiveCommand(work.path) : null;
    if (standing && !tool) continue;
    const command = tool && `${tool} ${shellCommand(pathArgument(nameOf(work.path)))}`;
    const why =
      ticked > 0 && open === 0
        ? `Every task is ticked (${ticked})`
        : explainOwnSigns(work, layout, verdict)[0]?.detail.slice(0, -1);
    const message = `${why}, so it can be archived${command ? `: ${command}` : "."}`;
    const fix = command ?? "squad spec archive --finished";
    problems.push({ path: mainSpecOf(work), line: 1, message, fix, related: [work.path], weight: 0 });
  }
  return problems;
}
