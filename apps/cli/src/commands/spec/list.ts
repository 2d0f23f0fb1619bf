import type { SpecRow } from "@squad/hygiene";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { bad, quiet, type Span } from "../../output/blocks.ts";
import { days, daysSince } from "./cells.ts";
import { chosenSpecs, nextStep, type PathOptions } from "./chosen-specs.ts";

interface Options extends PathOptions {
  prefix?: string;
  includeMissing?: boolean;
  limit?: number;
}

export const list: Handler<Options> = async (invocation) => {
  const { prefix = "", includeMissing, limit } = invocation.options;
  const all = await (await chosenSpecs(invocation)).list({ includeMissing });
  const matching = all.specs.filter(({ path }) => path.startsWith(prefix.replace(/^\.\//, "")));
  const specs = matching.slice(0, limit);
  return {
    data: { specs },
    view: () => [
      {
        head: ["SPEC", "TITLE", "AGE", "TASKS", "STATE"],
        numeric: [2, 3],
        rows: specs.map((row) => [
          row.path,
          row.title,
          days(daysSince(row.changedAt)),
          `${row.linkedTasks.length || ""}`,
          stateOf(row),
        ]),
      },
      nextStep(
        `${specs.length < matching.length ? `${specs.length} of ` : ""}${count(matching.length, "spec")}. To see one`,
        "squad spec show <spec>",
      ),
    ],
  };
};

function stateOf({ missing, lifecycle, gitStatus }: SpecRow): Span {
  if (missing) return bad("missing");
  const git = gitStatus === "tracked" || gitStatus === "unknown" ? [] : [gitStatus];
  return quiet([...(lifecycle === "completed" ? ["archived"] : []), ...git].join(", "));
}
