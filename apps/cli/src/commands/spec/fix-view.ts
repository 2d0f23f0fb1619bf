import type { DuplicateFixPlan } from "@squad/hygiene";
import { count, percent } from "@squad/words";
import { type Block, caution, quiet, type Span, strong } from "../../output/blocks.ts";
import { beyondGit, beyondGitNote, tally } from "./cells.ts";

type Skipped = DuplicateFixPlan["skipped"];

const MOST_SKIPPED_SHOWN = 10;

const MEANINGS: Partial<Record<Skipped[number]["reason"], string>> = {
  "same-directory": "the two rank the same, so choose by hand",
  "unknown-directory": "one is in a folder that has no rank",
  "newer-than-kept": "the second differs, and changed after the first",
  "keeper-removed": "the second is only like a copy that goes",
  "unknown-encoding": "one is not UTF-8, so they may differ more than it seems",
  bundle: "the second is part of a bundle that stays",
  referenced: "a file names the second in a way that cannot be mended",
};

export function fixView({ applied, remove, skipped, mend }: DuplicateFixPlan): Block[] {
  const copies = count(remove.length, "copy", "copies");
  const linked = remove.filter(({ linkedTasks }) => linkedTasks.length > 0);
  return [
    strong(
      remove.length === 0
        ? applied
          ? "No copy was removed."
          : "No copy can be removed."
        : applied
          ? `Removed ${copies}:`
          : `Would remove ${copies}:`,
    ),
    {
      head: [applied ? "REMOVED" : "REMOVE", "KEEP", "ALIKE", ""],
      numeric: [2],
      rows: remove.map((copy) => [copy.path, copy.keep, percent(copy.similarity), remarkOn(copy)]),
    },
    ...beyondGitNote(remove),
    ...linked.map(
      ({ path, keep, linkedTasks }) =>
        `Note: ${count(linkedTasks.length, "task names", "tasks name")} ${path}, and will count as linked to ${keep}.`,
    ),
    ...(mend.length > 0 ? [`Links are pointed at the kept copy in: ${mend.map(({ path }) => path).join(", ")}`] : []),
    ...skippedView(skipped),
  ];
}

function remarkOn({ uniqueLines, gitStatus }: DuplicateFixPlan["remove"][number]): Span {
  const lines = uniqueLines > 0 ? `${count(uniqueLines, "line")} only in this one` : "";
  return caution([lines, beyondGit(gitStatus)].filter(Boolean).join(", "));
}

function skippedView(skipped: Skipped): Block[] {
  if (skipped.length === 0) return [];
  const shown = skipped.slice(0, MOST_SKIPPED_SHOWN);
  const reasons = skipped.map(({ reason }) => reason);
  return [
    "",
    [strong(`Skipped ${count(skipped.length, "pair")}: `), tally(reasons)],
    {
      rows: shown.flatMap(({ a, b, reason }) => [
        [reason, a],
        ["", b],
      ]),
    },
    ...(skipped.length > shown.length ? [quiet(`  and ${skipped.length - shown.length} more (--json lists all)`)] : []),
    ...Array.from(new Set(reasons), (reason) =>
      quiet(`${reason}: ${MEANINGS[reason] ?? "the second is protected, as it is from a cleanup"}.`),
    ),
  ];
}
