import { groupBy, type Spec, type Specs } from "../data.ts";
import type { Tone } from "../parts/layout.tsx";
import { beyondGit } from "../words.ts";

export interface TableRow extends Spec {
  findings: number;
  tags: [Tone, string][];
  /** What a search looks in. */
  haystack: string;
}

export function tableRows({ rows, copies, findings, cleanup }: Specs): TableRow[] {
  const found = new Map(groupBy(findings, ({ path }) => path));
  const copied = new Set(copies.flatMap(({ files }) => files.map(({ path }) => path)));
  const going = new Set(cleanup?.remove.map(({ path }) => path));
  return rows.map((spec) => {
    const { path, title, volatility, gitStatus, linkedTasks } = spec;
    const notes: [unknown, Tone, string][] = [
      [volatility === "high", "bad", "high volatility"],
      [volatility === "medium", "caution", "medium volatility"],
      [copied.has(path), "caution", "copy"],
      [going.has(path), "info", "could go"],
      [spec.lifecycle === "completed", "quiet", "archived"],
      // Where there is no git at all, every spec would carry this.
      [gitStatus !== "tracked" && gitStatus !== "unknown", "quiet", beyondGit(gitStatus)],
    ];
    const tags = notes.filter(([holds]) => holds).map(([, tone, text]): [Tone, string] => [tone, text]);
    const haystack = searchable([title, path, ...linkedTasks, ...tags.map(([, text]) => text)].join("\n"));
    return { ...spec, findings: found.get(path)?.length ?? 0, tags, haystack };
  });
}

/** The rows that have every word of the query. */
export function matching(rows: TableRow[], query: string): TableRow[] {
  const words = searchable(query).split(/\s+/);
  return rows.filter(({ haystack }) => words.every((word) => haystack.includes(word)));
}

/** Letter case and accents make no difference. */
function searchable(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
}
