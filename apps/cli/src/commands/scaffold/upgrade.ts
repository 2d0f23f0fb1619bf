import { planUpgrade, type UpgradePlan } from "@squad/scaffold";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { carryOut } from "../../carry-out.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, command, good, quiet, type Span } from "../../output/blocks.ts";

const VERDICTS: Record<UpgradePlan["files"][number]["status"], Span> = {
  outdated: good("refresh"),
  current: quiet("up to date"),
  edited: caution("left alone: it has been edited"),
  newer: caution("left alone: a newer Squad wrote it"),
  foreign: caution("left alone: this Squad did not write it"),
};

export const upgrade: Handler<ApplyOptions> = async (invocation) => {
  const plan = planUpgrade((await invocation.project()).root);
  return carryOut(invocation, plan, {
    data: { files: plan.files },
    shown: [{ rows: plan.files.map(({ path, status }) => [path, VERDICTS[status]]) }, ...remarks(plan)],
    done: (items) => [`Refreshed ${count(items, "file")}.`],
  });
};

function remarks({ files, items }: UpgradePlan): Block[] {
  if (files.length === 0) return [["There is nothing to refresh. To check the set-up: ", command("squad doctor")]];
  const lines: Block[] = items.length === 0 ? ["", "There is nothing to refresh."] : [];
  if (files.some(({ status }) => status === "edited")) {
    lines.push("For the current text of an edited file, move it away and run the command that made it.");
  }
  return lines;
}
