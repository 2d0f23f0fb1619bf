import { ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import type { Rule } from "../rule.ts";
import { isFinished, isMeantToStay, mainSpecOf } from "../works.ts";

export const finished: Rule = async ({ works }) =>
  works.flatMap((work) => {
    const command = work.isBundle ? ownArchiveCommand(work.path) : null;
    if (work.archived || !isFinished(work) || (!command && isMeantToStay(work))) return [];
    const how = command ? `: ${command} ${nameOf(work.path)}` : ".";
    const message = `Every task is ticked (${work.ticked}), so it can be archived${how}`;
    return { path: mainSpecOf(work), line: 1, message, related: [work.path], weight: 0 };
  });
