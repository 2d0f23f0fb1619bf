import { parseDuration } from "@squad/hygiene";
import { dollars } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, command, quiet } from "../../output/blocks.ts";
import { describeEvent, totalOf, usageTable } from "./views.ts";

interface LogOptions {
  agent?: string;
  type?: string;
  since?: string;
  limit: number;
}

export const log: Handler<LogOptions> = async ({ project, options }) => {
  const since = options.since === undefined ? undefined : new Date(Date.now() - parseDuration(options.since));
  const events = await (await project()).events({ ...options, since });
  const view = (): Block[] => {
    if (events.length === 0)
      return [["No such events are logged. Agents' work is logged by ", command("squad start"), "."]];
    const rows = events.map((event) => [
      quiet(event.at.slice(0, 19).replace("T", " ")),
      event.agent ?? "-",
      event.type,
      event.type === "tool" && event.status === "done" ? quiet(`${event.tool} done`) : describeEvent(event),
    ]);
    const more = events.length === options.limit ? "For earlier events, raise --limit. " : "";
    return [
      { head: ["TIME (UTC)", "AGENT", "EVENT", "DETAIL"], rows },
      "",
      [`${more}For totals: `, command("squad usage")],
    ];
  };
  return { data: { events }, view };
};

export const usage: Handler<object> = async ({ project }) => {
  const rows = await (await project()).usage();
  const costs = rows.flatMap(({ costUsd }) => costUsd ?? []);
  const costUsd = costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null;
  const view = (): Block[] =>
    rows.length === 0
      ? [["No model has been called yet. Begin with ", command("squad start"), "."]]
      : [
          usageTable(rows),
          ...(costUsd === null ? [] : [`The programs that give a cost come to ${dollars(costUsd)}.`]),
          "",
          rows.some(({ durationMs }) => durationMs > 0)
            ? ["Input, cached and output are tokens. For each call: ", command("squad log --type usage")]
            : ["Input and output are tokens. For each run: ", command("squad team runs")],
        ];
  return { data: { usage: rows, total: { ...totalOf(rows), costUsd } }, view };
};
