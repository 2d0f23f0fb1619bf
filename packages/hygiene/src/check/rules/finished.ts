import { ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import type { Rule } from "../rule.ts";
import { isFinished, isMeantToStay, mainSpecOf } from "../works.ts";

export const finished: Rule = async ({ works }) =>
  works.flatMap((work) => {
    const command = work.isBundle ? ownArchiveCommand(work.path) : null;
    if (work.archived || !isFinished(work) || (!command && isMeantToStay(work))) return [];
    const how = command ? `: ${command} ${nameOf(work.path)}` : ".";
    const isTicked = work.ticked > 0 && work.open === 0;
    const why = isTicked ? `Every task is ticked (${work.ticked})` : work.own.evidence[0]?.detail.slice(0, -1);
    const message = `${why}, so it can be archived${how}`;
    return { path: mainSpecOf(work), line: 1, message, related: [work.path], weight: 0 };
  });
