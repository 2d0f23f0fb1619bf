import { posix } from "node:path";
import type { TidyItem, TidyPlan, Verdict } from "@squad/hygiene";
import { count, some } from "@squad/words";
import { type Block, caution, command, quiet, strong } from "../../output/blocks.ts";

const VERDICTS: Verdict[] = ["done", "report", "abandoned", "live", "reference", "archived", "unknown"];
// Shared among the lists, so that the plan fits on a screen.
const MOST_ROWS = 12;
const FEWEST_ROWS = 2;

interface List {
  heading: string;
  items: TidyItem[];
  remark(item: TidyItem): string;
}

export function changes({ items }: TidyPlan): TidyItem[] {
  return items.filter(({ action }) => action === "archive" || action === "remove");
}

export function reasonOf({ evidence }: TidyItem): string {
  return evidence[0]?.detail ?? "";
}

export function planView(plan: TidyPlan, showsAll: boolean): Block[] {
  const { items, mend, mentions, applied } = plan;
  if (items.length === 0) return [strong("There is no Markdown file to judge.")];
  const counts = VERDICTS.flatMap((verdict) => {
    const amount = items.filter((item) => item.verdict === verdict).length;
    return amount > 0 ? count(amount, verdict, verdict === "report" ? "reports" : verdict) : [];
  });
  const lists = listsOf(plan).filter((list) => list.items.length > 0);
  const isShort = lists.reduce((sum, list) => sum + list.items.length, 0) <= MOST_ROWS;
  const most = showsAll || isShort ? items.length : Math.max(FEWEST_ROWS, Math.floor(MOST_ROWS / lists.length));
  const stale = new Set(mentions.map(({ path }) => path));
  return [
    [strong(`${count(items.length, "file or bundle", "files and bundles")}: `), counts.join(", ")],
    ...lists.flatMap((list) => listView(list, most)),
    "",
    ...(changes(plan).length === 0
      ? [strong(items.some(({ command }) => command) ? "There is nothing else to tidy." : "There is nothing to tidy.")]
      : []),
    ...(mend.length > 0
      ? [`Links ${applied ? "were" : "would be"} mended in ${count(mend.length, "other file")}.`]
      : []),
    ...(stale.size > 0
      ? [caution(`${count(stale.size, "file names", "files name")} an old path in plain text, which is left as it is.`)]
      : []),
    ...(applied ? [] : [quiet("For the evidence on any file: squad tidy --explain <path>")]),
  ];
}

function listsOf({ items, applied }: TidyPlan): List[] {
  const [archive, remove] = applied ? ["Archived", "Removed"] : ["Would archive", "Would remove"];
  const list = (heading: (amount: number) => string, test: (item: TidyItem) => boolean, remark = reasonOf): List => {
    const chosen = items.filter(test);
    return { heading: heading(chosen.length), items: chosen, remark };
  };
  const archived =
    (isReport: boolean) =>
    (item: TidyItem): boolean =>
      item.action === "archive" && (item.verdict === "report") === isReport;
  return [
    list((amount) => `${archive} ${count(amount, "spec")}`, archived(false)),
    list((amount) => `${archive} ${count(amount, "report")}`, archived(true)),
    list(
      (amount) => `${remove} ${amount}`,
      ({ action }) => action === "remove",
    ),
    list(
      (amount) => `${amount} for another tool to archive`,
      ({ action }) => action === "own-tool",
    ),
    list(
      (amount) => `${amount} could go, but must stay`,
      ({ held }) => held !== undefined,
      ({ held = "" }) => held,
    ),
    list(
      (amount) => `${amount} abandoned, which --include abandoned archives`,
      ({ verdict, action, held }) => verdict === "abandoned" && action === "keep" && !held,
    ),
  ];
}

function listView({ heading, items, remark }: List, most: number): Block[] {
  const rows = items
    .slice(0, most)
    .map((item) => [item.path, item.command ? command(item.command) : quiet(remark(item))]);
  const more = items.length - rows.length;
  const folders = [...new Set(items.flatMap(({ to }) => (to ? `${posix.dirname(to)}/` : [])))];
  const where = folders.length > 0 ? ` to ${some(folders, 2)}` : "";
  return [
    "",
    [strong(heading), `${where}:`],
    { rows },
    ...(more > 0 ? [quiet(`  and ${more} more (--all lists them)`)] : []),
  ];
}
