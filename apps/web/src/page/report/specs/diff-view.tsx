import { diffWordsWithSpace } from "diff";
import type { ComponentChildren, VNode } from "preact";
import { Scroller } from "../../parts/layout.tsx";
import { count, percent } from "../../words.ts";
import type { CopyGroup, Diff } from "../data.ts";

type DiffRow = Diff["rows"][number];

// Past this many, two lines have little in common, and marking words would be slow and no help.
const MOST_WORD_EDITS = 60;

export function DiffView({ pair: { a, b, similarity, diff } }: { pair: CopyGroup["pairs"][number] }): VNode {
  return (
    <div class="diff">
      <div class="diff-head">
        <span class="path">− {a}</span>
        <span class="path">+ {b}</span>
      </div>
      {diff && (
        <Scroller label={`Differences between ${a} and ${b}`}>
          {diff.rows.map((row, place) => (
            <Row key={row} row={row} afterGap={isAfterGap(row, diff.rows[place - 1])} />
          ))}
        </Scroller>
      )}
      <p class="muted">
        {percent(similarity)} alike. {remarkOn(diff)}
      </p>
    </div>
  );
}

function remarkOn(diff: Diff | null): string {
  if (!diff) return "Their differences are left out, to keep this page small.";
  if (diff.rows.length === 0) return "They differ only in a last line break, or in bytes that are not text.";
  return diff.rowsLeftOut > 0 ? `${count(diff.rowsLeftOut, "more line differs", "more lines differ")}.` : "";
}

function isAfterGap({ left }: DiffRow, previous: DiffRow | undefined): boolean {
  return Boolean(left && previous?.left && left[0] > previous.left[0] + 1);
}

function Row({ row: { changed, cut, left, right }, afterGap }: { row: DiffRow; afterGap: boolean }): VNode {
  // The ends of lines that are cut would differ where the whole lines do not.
  const words =
    changed && !cut && left && right && diffWordsWithSpace(left[1], right[1], { maxEditLength: MOST_WORD_EDITS });
  const side = (line: DiffRow["left"], own: "removed" | "added"): VNode => {
    if (!line) return <div class="side absent" />;
    const Mark = own === "removed" ? "del" : "ins";
    const marked: ComponentChildren = words
      ? words.map((part) =>
          part[own] ? <Mark key={part}>{part.value}</Mark> : !part.added && !part.removed && part.value,
        )
      : line[1];
    return (
      <div class={`side ${changed ? own : "same"}`}>
        <span class="line-number">{line[0]}</span>
        <span>
          {marked}
          {cut && <em class="muted"> (cut here, and more may differ)</em>}
        </span>
      </div>
    );
  };
  return (
    <div class={afterGap ? "diff-row after-gap" : "diff-row"}>
      {side(left, "removed")}
      {side(right, "added")}
    </div>
  );
}
