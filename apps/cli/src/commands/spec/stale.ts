import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, quiet, strong } from "../../output/blocks.ts";
import { days } from "./cells.ts";
import { chosenSpecs, nextStep, type PathOptions, specCommand } from "./chosen-specs.ts";

const BUCKETS = [
  ["fresh", "up to 7 days"],
  ["aging", "8 to 30 days"],
  ["stale", "31 to 90 days"],
  ["ancient", "over 90 days"],
] as const;

export const stale: Handler<PathOptions & { limit?: number }> = async (invocation) => {
  const { limit } = invocation.options;
  const { buckets } = await (await chosenSpecs(invocation)).stale();
  const section = ([name, range]: (typeof BUCKETS)[number]): Block[] => {
    const specs = buckets[name];
    const shown = specs.slice(0, limit ?? 5);
    return [
      [strong(name), ` (${range}): ${count(specs.length, "spec")}`],
      { rows: shown.map(({ path, ageDays }) => [days(ageDays).padStart(5), path]) },
      ...(specs.length > shown.length ? [quiet(`  and ${specs.length - shown.length} more (--limit shows them)`)] : []),
    ];
  };
  const olderThan = buckets.ancient.length > 0 ? "90d" : buckets.stale.length > 0 ? "30d" : null;
  return {
    data: { buckets: Object.fromEntries(BUCKETS.map(([name]) => [name, buckets[name].slice(0, limit)])) },
    view: () => [
      ...BUCKETS.flatMap(section),
      "",
      olderThan
        ? nextStep("To see what could go", specCommand(invocation, "cleanup", "--older-than", olderThan))
        : "No spec is over 30 days old.",
    ],
  };
};
