import * as v from "valibot";
import { groupBy } from "../collections.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { readIssueOrder } from "./issue-order.ts";
import { Prose, parseJson } from "./json-file.ts";
import { lineOf, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";

const Linked = v.nullish(
  v.object({ nodes: v.array(v.object({ number: v.number(), state: v.nullish(v.string(), "open") })) }),
);
const Issues = v.array(
  v.object({
    number: v.number(),
    title: v.pipe(v.string(), v.trim()),
    body: Prose,
    state: v.nullish(v.string(), "open"),
    url: v.nullish(v.string()),
    html_url: v.nullish(v.string()),
    pull_request: v.optional(v.unknown()),
    blockedBy: v.fallback(Linked, null),
    issue_dependencies_summary: v.nullish(v.object({ blocked_by: v.optional(v.number()) })),
  }),
);
const CLOSED = /closed|merged/i;

/** The JSON of `gh issue list` or of the REST API. An issue is closed on GitHub, so the file has no mark. */
export const githubIssues: TaskSource = {
  matches: (path, read) =>
    /\.json$/i.test(path) &&
    (/^\s*\[\s*\]\s*$/.test(textAt(read, path))
      ? /issues/i.test(path)
      : [/^\s*\[|"items"\s*:/, /"number"\s*:/, /"title"\s*:/].every((sign) => sign.test(textAt(read, path)))),
  read: (paths, reading) => paths.flatMap((path) => readIssues(path, reading)),
};

function readIssues(path: string, { read, warn }: Reading): SourceTask[] {
  // `gh api --paginate` may print one array for each page. Brackets in a string are left alone.
  const text = textAt(read, path).replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\](\s*)\[(?=\s*\{)/g, (found, space?: string) =>
    space === undefined ? found : `,${space}`,
  );
  const file = parseJson(path, read, text);
  const { value } = file;
  const pages = !Array.isArray(value) ? [["items"]] : Array.isArray(value[0]) ? value.map((_, page) => [page]) : [[]];
  const all = pages.flatMap((page) => file.take(Issues, page));
  const isIssue = (each: (typeof all)[number]): boolean =>
    !each.pull_request && !/\/pull\/\d+$/.test(each.html_url ?? each.url ?? "");
  const issues = new Map(all.filter(isIssue).map((issue) => [issue.number, issue]));
  const closedPulls = new Set(all.filter(({ state }) => CLOSED.test(state)).map(({ number }) => number));
  const orders = new Map(
    [...issues].map(([number, { body, html_url, url }]) => [number, readIssueOrder(body, html_url ?? url ?? null)]),
  );
  const blockers = groupBy(
    [...orders].flatMap(([number, { blocks }]) => blocks.map((blocked) => ({ number, blocked }))),
    ({ blocked }) => blocked,
  );
  if (issues.size > 0 && !/"body"\s*:/.test(text)) {
    const message =
      "These issues have no text, so only their titles are read. Export them with --json number,title,body,state,url";
    warn({ path, line: 1, message });
  }
  return [...issues.values()]
    .sort((a, b) => a.number - b.number)
    .map(({ number, title, body, state, url, html_url, blockedBy, issue_dependencies_summary }) => {
      const done = CLOSED.test(state);
      const { waitsFor = [], blocks = [], unclear = [] } = orders.get(number) ?? {};
      const linked = [
        ...(blockedBy?.nodes.filter((other) => !CLOSED.test(other.state)) ?? []),
        ...(blockers.get(number) ?? []),
      ];
      const named = [...new Set([...waitsFor, ...linked.map((other) => other.number)])].filter(
        (other) => other !== number,
      );
      const say = (message: string): void => {
        if (!done) warn({ path, line: lineOf(text, new RegExp(String.raw`"number"\s*:\s*${number}\b`)), message });
      };
      for (const other of named.filter((each) => !issues.has(each) && !closedPulls.has(each))) {
        say(`#${number} waits for #${other}, which is not an issue in this file. It is taken as closed.`);
      }
      for (const other of unclear.filter((each) => ![number, ...named, ...blocks].includes(each))) {
        if (!CLOSED.test(issues.get(other)?.state ?? "closed") && !orders.get(other)?.waitsFor.includes(number))
          say(`#${number} may wait for #${other}, but its words are not read. If so, write "Blocked by #${other}".`);
      }
      if ((issue_dependencies_summary?.blocked_by ?? 0) > named.length) {
        say(`GitHub says that #${number} is blocked, but not by what. Write "Blocked by #n" in its text.`);
      }
      return {
        id: `${path}#${number}`,
        title,
        spec: path,
        description: body,
        files: readSpec(body).files,
        done,
        after: named.filter((other) => issues.has(other)).map((other) => `${path}#${other}`),
        issue: { number, url: html_url ?? url ?? null },
      };
    });
}
