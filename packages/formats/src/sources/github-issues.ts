import * as v from "valibot";
import { readSpec } from "../markdown/read-spec.ts";
import { Prose, parseJson } from "./json-file.ts";
import { lineOf, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";

const Issues = v.array(
  v.object({
    number: v.number(),
    title: v.pipe(v.string(), v.trim()),
    body: Prose,
    state: v.nullish(v.string(), "open"),
    url: v.nullish(v.string()),
    html_url: v.nullish(v.string()),
    pull_request: v.optional(v.unknown()),
    issue_dependencies_summary: v.nullish(v.object({ blocked_by: v.optional(v.number()) })),
  }),
);
const CLOSED = /closed|merged/i;
const REMARK = String.raw`(?: \([^()\n]{0,200}\))?`;
// "Depends on #1 and #2", or such a label above a list of issues.
const WAITS = new RegExp(
  String.raw`(?<!(?:not|n't|no longer) )\b(?:depends (?:up)?on|blocked[ -]by|dependencies)[*_: ]*` +
    String.raw`((?:(?:issues? )?#\d+${REMARK}(?:[,&+/ ]|and)*)+|(?:\s*\n[ \t]*(?:[-*] (?:\[.\] )?(?:issue )?)?#\d+[^\n]*)+)`,
  "gi",
);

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
  return [...issues.values()]
    .sort((a, b) => a.number - b.number)
    .map(({ number, title, body, state, url, html_url, issue_dependencies_summary }) => {
      const done = CLOSED.test(state);
      const named = [...new Set(numbersWaitedFor(body))].filter((other) => other !== number);
      const say = (message: string): void => {
        if (!done) warn({ path, line: lineOf(text, new RegExp(String.raw`"number"\s*:\s*${number}\b`)), message });
      };
      for (const other of named.filter((each) => !issues.has(each) && !closedPulls.has(each))) {
        say(`#${number} waits for #${other}, which is not an issue in this file. It is taken as closed.`);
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

function numbersWaitedFor(body: string): number[] {
  return [...body.replaceAll("\r", "").replaceAll("\u00a0", " ").matchAll(WAITS)].flatMap(([, list = ""]) => {
    const numbers = list.includes("\n") ? /^[^#\n]*#(\d+)/gm : /#(\d+)/g;
    return Array.from(list.matchAll(numbers), ([, number]) => Number(number));
  });
}
