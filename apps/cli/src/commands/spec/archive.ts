import type { ArchivePlan } from "@squad/hygiene";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, quiet, strong } from "../../output/blocks.ts";
import { chosenPaths, type PathOptions } from "./chosen-specs.ts";
import { carryOutOnSpecs } from "./planned.ts";

const MOST_SHOWN = 15;

export const archive: Handler<PathOptions & ApplyOptions & { finished?: boolean }> = async (invocation) => {
  const { options, project } = invocation;
  const paths = chosenPaths(invocation);
  if (paths.length === 0 && !options.finished) throw new UsageError("Name the specs to archive, or add --finished.");
  const specs = await (await project()).specs();
  return carryOutOnSpecs(invocation, specs, await specs.planArchive({ paths, finished: options.finished }), view);
};

function view({ applied, move, mend, mentions, skipped, doubtful }: ArchivePlan): Block[] {
  const shown = mentions.slice(0, MOST_SHOWN);
  return [
    strong(
      move.length === 0
        ? "There is nothing to archive."
        : `${applied ? "Archived" : "Would archive"} ${count(move.length, "spec")}:`,
    ),
    {
      rows: move.map(({ path, to }) =>
        to === path ? [path, "", quiet("only gets its date")] : [path, quiet("->"), to],
      ),
    },
    ...(mend.length > 0
      ? ["", `Links are mended in ${count(mend.length, "other file")}:`, { rows: mend.map(({ path }) => [path]) }]
      : []),
    ...(mentions.length > 0 ? ["", caution("These name an old path in a way that cannot be mended:")] : []),
    { rows: shown.map(({ path, of }) => [path, quiet(of)]) },
    ...(mentions.length > shown.length
      ? [quiet(`  and ${mentions.length - shown.length} more (--json lists all)`)]
      : []),
    ...(skipped.length > 0 ? ["", strong(`${count(skipped.length, "finished spec")} cannot be archived:`)] : []),
    ...skipped.flatMap(({ path, message }) => [`  ${path}`, quiet(`    ${message}`)]),
    ...(doubtful.length > 0
      ? ["", strong(`${count(doubtful.length, "spec")} may be finished. Name one to archive it:`)]
      : []),
    ...doubtful.slice(0, MOST_SHOWN).flatMap(({ path, message }) => [`  ${path}`, quiet(`    ${message}`)]),
    ...(doubtful.length > MOST_SHOWN ? [quiet(`  and ${doubtful.length - MOST_SHOWN} more (--json lists all)`)] : []),
  ];
}
