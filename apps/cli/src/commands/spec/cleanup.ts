import type { CleanupPlan, Protection } from "@squad/hygiene";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { groupBy } from "../../group-by.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, quiet, type Span, strong } from "../../output/blocks.ts";
import { beyondGit, beyondGitNote, days, tally } from "./cells.ts";
import { chosenSpecs, type PathOptions } from "./chosen-specs.ts";
import { carryOutOnSpecs } from "./planned.ts";

interface Options extends PathOptions, ApplyOptions {
  olderThan: string;
  protect?: string[];
  includeLinked?: boolean;
  unprotect?: Protection[];
}

const PROTECTORS_SHOWN = 3;

export const cleanup: Handler<Options> = async (invocation) => {
  const { olderThan, protect, includeLinked, unprotect = [] } = invocation.options;
  const months = /^([1-9]|1[0-2]|18|24)m$/.exec(olderThan)?.[1];
  if (months)
    invocation.warn(`${olderThan} is ${count(Number(months), "minute")}. For months, write ${Number(months) * 30}d.`);
  const specs = await chosenSpecs(invocation);
  const plan = await specs.planCleanup({
    olderThan,
    protect,
    unprotect: includeLinked ? [...unprotect, "linked"] : unprotect,
  });
  return carryOutOnSpecs(invocation, specs, plan, (shown) => view(shown, olderThan));
};

function view({ applied, remove, protected: kept, protectors, failed }: CleanupPlan, olderThan: string): Block[] {
  const headline =
    remove.length + failed.length === 0
      ? `0 specs to clean (${kept.length} protected).`
      : `${applied ? "Removed" : "Would remove"} ${count(remove.length, "file")} older than ${olderThan}${remove.length > 0 ? ":" : "."}`;
  const most = protectors.slice(0, PROTECTORS_SHOWN).map(({ path, specs }) => `${path} (${specs})`);
  return [
    strong(headline),
    { numeric: [1], rows: removalRows(remove) },
    ...beyondGitNote(remove),
    ...(kept.length > 0
      ? [
          "",
          [
            strong(`${count(kept.length, "old spec stays", "old specs stay")}: `),
            tally(kept.map(({ reason }) => reason)),
          ],
        ]
      : []),
    ...(most.length > 0 ? [`The files whose references keep the most: ${most.join(", ")}`] : []),
    ...(kept.length > 0 && !applied
      ? [quiet("--json gives each one's reason, and --unprotect <reason> lifts it.")]
      : []),
  ];
}

/** A bundle is one row. */
function removalRows(remove: CleanupPlan["remove"]): Span[][] {
  const rows = groupBy(remove, ({ path, bundle }) => (bundle ? `${bundle}/` : path));
  return rows.map(([name, files]) => {
    const marks = new Set(files.map(({ gitStatus }) => beyondGit(gitStatus)).filter(Boolean));
    const others = files.filter(({ path }) => !/\.(md|markdown)$/i.test(path)).length;
    return [
      name,
      days(files[0]?.ageDays ?? 0),
      quiet(name.endsWith("/") ? count(files.length, "file") + (others > 0 ? `, ${others} not Markdown` : "") : ""),
      caution([...marks].join(", ")),
    ];
  });
}
