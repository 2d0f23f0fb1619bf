import { parse } from "smol-toml";

const OPENING = /^\ufeff?\s*\+\+\+[ \t]*(?:\r\n?|\n)/;
const CLOSING = /^\+\+\+[ \t]*$/m;
const FIRST_TABLE = /^\[[\w.["' -]+\]/m;
const ENTRY_START = /^(?=["']?[\w-]+["']? *=)/m;

/** The front matter between `+++` lines that Hugo and Zola use. `start` and `end` enclose its top-level entries. */
export function findTomlFrontMatter(text: string): { start: number; end: number; bodyStart: number } | null {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start ? CLOSING.exec(text.slice(start)) : null;
  if (!start || !closing) return null;
  const length = FIRST_TABLE.exec(text.slice(start, start + closing.index))?.index ?? closing.index;
  return { start, end: start + length, bodyStart: start + closing.index + closing[0].length };
}

/** One at a time, so that a faulty entry hides no other. Scalars become strings, as they are in YAML. */
export function readTomlEntries(toml: string, most: number): [string, unknown][] {
  return toml.split(ENTRY_START, most).flatMap((entry): [string, unknown][] => {
    try {
      return Object.entries(parse(entry.replace(/\r(?!\n)/g, "\n"))).map(([key, value]) => [
        key.toLowerCase(),
        asText(value),
      ]);
    } catch {
      const [, key, text = ""] = /^([\w-]+) *=(.*)/.exec(entry) ?? [];
      return key ? [[key.toLowerCase(), text.trim()]] : [];
    }
  });
}

function asText(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? value : String(value);
}
