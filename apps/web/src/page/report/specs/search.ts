import { matcher, searchable } from "../../search.ts";
import type { TableRow } from "./table-rows.ts";

/** One search narrows every section. */
export interface Search {
  query: string;
  rows: TableRow[];
  /** Whether one of the paths is a spec that was found, or the paths and the text have the words themselves. */
  finds(paths: string[], text?: string): boolean;
}

export function searchFor(query: string, all: TableRow[]): Search {
  if (!query) return { query, rows: all, finds: () => true };
  const matches = matcher(query);
  const rows = all.filter(({ haystack }) => matches(haystack));
  const found = new Set(rows.map(({ path }) => path));
  return {
    query,
    rows,
    finds: (paths, text = "") => paths.some((path) => found.has(path)) || matches(searchable(`${paths} ${text}`)),
  };
}
