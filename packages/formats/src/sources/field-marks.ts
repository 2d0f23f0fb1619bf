import type { Mark } from "./task-source.ts";

/** The first group of `pattern`, which needs the `d` flag. */
export function valueMark(path: string, key: string, text: string, pattern: RegExp, done: string | null): Mark[] {
  const [start, end] = pattern.exec(text)?.indices?.[1] ?? [];
  return start === undefined || end === undefined ? [] : [{ path, key, start, end, done }];
}

/** A front matter value as a list of texts. */
export function listOf(value: unknown): string[] {
  const items: unknown[] = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.flatMap((item) =>
    typeof item === "string" && !/^\s*(\[\]|null|none|~)?\s*$/i.test(item) ? item.trim() : [],
  );
}

export const byNumbers: (a: string, b: string) => number = (a, b) => a.localeCompare(b, "en", { numeric: true });
