import type { LinkFixPlan } from "@squad/hygiene";
import { count } from "@squad/words";
import type { Invocation, Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, command, quiet, strong } from "../../output/blocks.ts";
import { chosenSpecs, type PathOptions, specCommand } from "./chosen-specs.ts";
import { carryOutOnSpecs } from "./planned.ts";

const MOST_SHOWN = 20;

export async function fixLinks(
  invocation: Invocation<PathOptions & ApplyOptions & { since?: string; all?: boolean }>,
  format: string,
): Promise<Outcome> {
  if (!["text", "json"].includes(format))
    throw new UsageError(`--fix and --format ${format} do not go together. Give one.`);
  const { since, all = false } = invocation.options;
  const specs = await chosenSpecs(invocation);
  const listing = specCommand(invocation, "check", "--all");
  const outcome = await carryOutOnSpecs(invocation, specs, await specs.planLinkFix({ since }), (plan) =>
    view(plan, all, listing),
  );
  return format === "json" ? { ...outcome, view: () => JSON.stringify(outcome.data, null, 2).split("\n") } : outcome;
}

function view({ applied, mend, unmended }: LinkFixPlan, all: boolean, listing: string): Block[] {
  const links = mend.flatMap(({ path, links: own }) => own.map((link) => ({ path, ...link })));
  const shown = all ? links : links.slice(0, MOST_SHOWN);
  const amount = `${count(links.length, "link")} in ${count(mend.length, "file")}`;
  const none = unmended.length > 0 ? "No link can be mended." : "No link needs mending.";
  return [
    strong(links.length === 0 ? none : `${applied ? "Mended" : "Would mend"} ${amount}:`),
    // Lines, not a table, so that no path is cut to fit.
    ...shown.flatMap(({ path, line, from, to }): Block[] => [`  ${path}:${line}`, ["    ", quiet(`${from} -> `), to]]),
    ...(links.length > shown.length ? [quiet(`  and ${links.length - shown.length} more (--all lists them)`)] : []),
    ...(unmended.length > 0
      ? [[`${count(unmended.length, "broken link has", "broken links have")} to be mended by hand: `, command(listing)]]
      : []),
  ];
}
