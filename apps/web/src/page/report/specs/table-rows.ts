import { foldersAbove } from "@squad/paths";
import type { Tone } from "../../parts/layout.tsx";
import { searchable } from "../../search.ts";
import { beyondGit } from "../../words.ts";
import type { Cleanup, Copy, CopyGroup, Finding, Spec, Specs } from "../data.ts";

/** All that the report knows of one spec. */
export interface TableRow extends Spec {
  /** The verdict on it, or on its bundle. */
  judged: Specs["verdicts"][number] | undefined;
  findings: Finding[];
  copy: { file: Copy; group: CopyGroup } | undefined;
  goes: boolean;
  kept: Cleanup["protected"][number] | undefined;
  tags: [Tone, string][];
  /** What a search looks in. */
  haystack: string;
}

export function tableRows({ rows, verdicts, copies, findings, cleanup }: Specs): TableRow[] {
  const found = Map.groupBy(
    findings.flatMap((finding) => pathsOf(finding).map((path) => ({ path, finding }))),
    ({ path }) => path,
  );
  const judgedAt = new Map(verdicts.map((judged) => [judged.path, judged]));
  const copied = new Map(copies.flatMap((group) => group.files.map((file) => [file.path, { file, group }])));
  const going = new Set(cleanup?.remove.map(({ path }) => path));
  const staying = new Map(cleanup?.protected.map((kept) => [kept.path, kept]));
  return rows.map((spec) => {
    const { path, title, volatility, gitStatus, linkedTasks } = spec;
    const judged = judgedAt.get(path) ?? judgedAt.get(foldersAbove(path).findLast((up) => judgedAt.has(up)) ?? path);
    const notes: [unknown, Tone, string][] = [
      [volatility === "high", "bad", "high volatility"],
      [volatility === "medium", "caution", "medium volatility"],
      [copied.has(path), "caution", "copy"],
      [going.has(path), "info", "could go"],
      [spec.lifecycle === "completed" && judged?.verdict !== "archived", "quiet", "archived"],
      // Where there is no git at all, every spec would carry this.
      [gitStatus !== "tracked" && gitStatus !== "unknown", "quiet", beyondGit(gitStatus)],
    ];
    const tags = notes.filter(([holds]) => holds).map(([, tone, text]): [Tone, string] => [tone, text]);
    return {
      ...spec,
      judged,
      findings: found.get(path)?.map(({ finding }) => finding) ?? [],
      copy: copied.get(path),
      goes: going.has(path),
      kept: staying.get(path),
      tags,
      haystack: searchable([title, path, judged?.verdict, ...linkedTasks, ...tags.map(([, text]) => text)].join("\n")),
    };
  });
}

/** The specs that a finding is about. One about copies stands at the first of them, and is about them all. */
export function pathsOf({ path, rule, related }: Finding): string[] {
  return rule === "duplicate" ? [path, ...related] : [path];
}
