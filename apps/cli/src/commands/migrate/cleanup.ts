import { type Cleanup, planCleanup } from "@squad/scaffold";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { carryOut } from "../../carry-out.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, command, good, strong } from "../../output/blocks.ts";
import { changeTable, paragraphs, warningLines } from "./view.ts";

export const cleanup: Handler<ApplyOptions> = async (invocation) => {
  const planned = await planCleanup((await invocation.project()).root);
  const { plan, changes, kept, warnings } = planned;
  const presentation = {
    data: { changes, kept, warnings },
    shown: view(planned),
    done: (items: number): Block[] => [[good(summary(planned, items)), " Review the result, and commit it."]],
  };
  return carryOut(invocation, plan, presentation, { pruneEmptyFolders: true });
};

function view({ changes, kept, warnings }: Cleanup): Block[] {
  const staying = [
    strong(`${count(kept.length, "old file stays", "old files stay")}:`),
    { rows: kept.map(({ path, reason }) => [path, reason]) },
  ];
  const notes = [kept.length > 0 ? staying : [], warningLines(warnings)];
  if (changes.length > 0) return paragraphs([changeTable(changes)], ...notes);
  return paragraphs(...notes, [["There is nothing to remove. To tidy specs: ", command("squad spec cleanup")]]);
}

function summary({ changes }: Cleanup, done: number): string {
  if (done < changes.length) return `Made ${done} of ${count(changes.length, "change")}.`;
  const removed = changes.filter(({ action }) => action === "remove").length;
  return `Removed ${count(removed, "old file")}${done > removed ? ` and changed ${count(done - removed, "other")}` : ""}.`;
}
