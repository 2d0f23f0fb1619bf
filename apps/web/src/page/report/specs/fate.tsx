import type { VNode } from "preact";
import { Facts } from "../../parts/layout.tsx";
import { Evidence } from "../../parts/verdicts.tsx";
import { count, some } from "../../words.ts";
import type { Specs } from "../data.ts";
import { keptBecause, REASONS } from "./reasons.ts";
import type { TableRow } from "./table-rows.ts";

const MOST_FINDINGS = 10;

/** What would happen to one spec, and why. */
export function Fate({ row, specs }: { row: TableRow; specs: Specs }): VNode {
  const { judged, bundle, linkedTasks, findings } = row;
  const listed = (
    <ul class="evidence">
      {findings.slice(0, MOST_FINDINGS).map((finding) => (
        <li key={finding}>
          <strong>{finding.rule}</strong> <span class="path">{`${finding.path}:${finding.line}`}</span>{" "}
          {finding.message}
        </li>
      ))}
      {findings.length > MOST_FINDINGS && <li>{count(findings.length - MOST_FINDINGS, "more", "more")}</li>}
    </ul>
  );
  return (
    <Facts
      rows={[
        ["Verdict", judged && <Evidence judged={judged} />],
        ["Bundle", bundle && <span class="path">{bundle}/</span>],
        ["Cleanup", fateInCleanup(row, specs)],
        ["Copies", fateAsCopy(row)],
        ["Tasks", some(linkedTasks, 20)],
        ["Findings", findings.length > 0 && listed],
      ]}
    />
  );
}

function fateInCleanup({ goes, kept }: TableRow, { cleanup, olderThan }: Specs): string | null {
  if (!cleanup) return null;
  if (goes) return `It would go. It is older than ${olderThan}, and nothing protects it.`;
  return `It stays. ${kept ? keptBecause(kept) : `It is not older than ${olderThan}.`}`;
}

function fateAsCopy({ path, copy }: TableRow): string | null {
  if (!copy) return null;
  const { keep, skipped } = copy.file;
  if (keep) return `It is a spare copy of ${keep}, and a fix would remove it.`;
  if (skipped) return `It is a copy of ${skipped.of}, and a fix would leave it. ${REASONS[skipped.reason]}`;
  const others = copy.group.files.flatMap((file) => (file.path === path ? [] : file.path));
  return `It would stay. Its copies: ${some(others, 5)}.`;
}
