import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { findTomlFrontMatter, readTomlEntries } from "./toml-front-matter.ts";

/** Keys are in lower case, and every scalar is a string. */
export type FrontMatter = Record<string, unknown>;

const OPENING = /^\ufeff?\s*?^---[ \t]*$/my;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/gm;
// Up to four words, in any script.
const FIRST_KEY = /^["'$]?[\p{L}\p{M}\p{N}_.-]{1,80}( [\p{L}\p{M}\p{N}_.-]{1,80}){0,3}["']? *:/u;
const ENTRY_START = /^(?=[^\s#\]}-])/m;
const MOST_ENTRIES = 1000;

/** Gives the front matter, and the offset at which the Markdown starts. */
export function readFrontMatter(text: string): { frontMatter: FrontMatter; bodyStart: number } {
  const toml = findTomlFrontMatter(text);
  if (toml) {
    const entries = readTomlEntries(text.slice(toml.start, toml.end), MOST_ENTRIES);
    return { frontMatter: Object.fromEntries(entries), bodyStart: toml.bodyStart };
  }
  const none = { frontMatter: {}, bodyStart: 0 };
  const start = text.startsWith("\ufeff") ? 1 : 0;
  const source = text.slice(start);
  OPENING.lastIndex = 0;
  if (!OPENING.test(source)) return none;
  CLOSING.lastIndex = OPENING.lastIndex;
  const closing = CLOSING.exec(source);
  if (!closing) return none;
  const yaml = source.slice(OPENING.lastIndex, closing.index);
  // Between two rules there may as well be Markdown.
  const firstLine = /^[ \t]*([^\s#].*)/m.exec(yaml)?.[1];
  if (firstLine === undefined ? yaml.trim() : !FIRST_KEY.test(firstLine)) return none;
  // An entry at a time, so that an unquoted colon in a title cannot hide a `keep: true` below it.
  const entries = yaml.split(ENTRY_START, MOST_ENTRIES).flatMap(readEntry);
  return { frontMatter: Object.fromEntries(entries), bodyStart: start + CLOSING.lastIndex };
}

function readEntry(entry: string): [string, unknown][] {
  try {
    // People close a list of several lines at the margin, where strict YAML wants an indent.
    const value = load(entry.replace(/^(?=[\]}])/gm, " "), { schema: FAILSAFE_SCHEMA });
    if (typeof value === "object" && value)
      return Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]);
  } catch {
    // Not YAML: read below as the `key: text` that its author meant.
  }
  const [, key, text = ""] = /^([\w-]+) *:(.*)/.exec(entry) ?? [];
  return key ? [[key.toLowerCase(), text.trim()]] : [];
}

export function textOf(frontMatter: FrontMatter, key: string): string | null {
  const value = frontMatter[key];
  return typeof value === "string" && value.trim() ? value.trim().replace(/\s+/g, " ") : null;
}

export function asksToBeKept(frontMatter: FrontMatter): boolean {
  return /^(true|yes|on)$/i.test(textOf(frontMatter, "keep") ?? "");
}

/** Null if the spec is not archived; `date` is null if it says that it is, in another form than an ISO date. */
export function archivalOf(frontMatter: FrontMatter): { date: number | null } | null {
  const value = textOf(frontMatter, "archived");
  if (value === null || /^(false|no|off|null|~)$/i.test(value)) return null;
  const date = /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  return { date: Number.isNaN(date) ? null : date };
}

export function dependenciesOf(frontMatter: FrontMatter): string[] {
  const value = frontMatter["depends-on"] ?? frontMatter.depends_on ?? frontMatter.dependson;
  const items: unknown[] = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.flatMap((item) => (typeof item === "string" && item.trim() ? [item.trim()] : []));
}
