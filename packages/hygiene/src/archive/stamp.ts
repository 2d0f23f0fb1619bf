import { archivalOf, findTomlFrontMatter, readFrontMatter } from "@squad/formats/internal";
import type { Edit } from "../references/mend-links.ts";

/** Adds `archived: <date>` to a spec's front matter, or gives it some. A date that is there stays. */
export function stampEdits(text: string, date: string): Edit[] {
  const { frontMatter, bodyStart } = readFrontMatter(text);
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const toml = findTomlFrontMatter(text);
  const entry = toml ? `archived = ${date}` : `archived: ${date}`;
  if (bodyStart === 0) return [{ start: 0, end: 0, text: ["---", entry, "---", "", ""].join(newline) }];
  if (archivalOf(frontMatter)) return [];
  const denial = /^["']?archived["']? *[:=].*$/im.exec(text.slice(0, toml?.end ?? bodyStart));
  if (denial) return [{ start: denial.index, end: denial.index + denial[0].length, text: entry }];
  // At the end of TOML, it would belong to the last table.
  if (toml) return [{ start: toml.start, end: toml.start, text: entry + newline }];
  const closing = Math.max(text.lastIndexOf("\n", bodyStart - 1), text.lastIndexOf("\r", bodyStart - 1)) + 1;
  return [{ start: closing, end: closing, text: entry + newline }];
}
