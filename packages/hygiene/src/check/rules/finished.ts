import { ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import { pathArgument, shellCommand } from "@squad/words";
import type { Evidence, Problem, Rule } from "../rule.ts";
import { isFinished, isMeantToStay, mainSpecOf } from "../works.ts";

export const finished: Rule<"finished"> = {
  name: "finished",
  meaning: "A finished spec is not archived.",
  severity: "note",
  advice: 'Archive it, with "squad spec archive --finished" or with the tool that made it.',
  find,
};

async function find({ works }: Evidence): Promise<Problem[]> {
  return works.flatMap((work): Problem[] => {
    const tool = work.isBundle ? ownArchiveCommand(work.path) : null;
    if (work.archived || !isFinished(work) || (!tool && isMeantToStay(work))) return [];
    const command = tool && `${tool} ${shellCommand(pathArgument(nameOf(work.path)))}`;
    const isTicked = work.ticked > 0 && work.open === 0;
    const why = isTicked ? `Every task is ticked (${work.ticked})` : work.own.evidence[0]?.detail.slice(0, -1);
    const message = `${why}, so it can be archived${command ? `: ${command}` : "."}`;
    const fix = command ?? "squad spec archive --finished";
    return [{ path: mainSpecOf(work), line: 1, message, fix, related: [work.path], weight: 0 }];
  });
}
