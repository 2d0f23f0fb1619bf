import { diffArrays, diffChars } from "diff";

/** A line's number, from 1, and its text. */
export type DiffLine = [number, string];

export interface DiffRow {
  changed: boolean;
  left: DiffLine | null;
  right: DiffLine | null;
  /** The line goes on, and may differ further. */
  cut?: boolean;
}

export interface SideBySide {
  /** The changed lines, with a few unchanged ones around them. */
  rows: DiffRow[];
  /** How many changed rows come after the last of `rows`. */
  rowsLeftOut: number;
}

const CONTEXT_LINES = 2;
const MOST_ROWS = 200;
const MOST_EDITS = 1000;
const LONGEST = { changed: 1000, unchanged: 200 };
const MOST_EDITS_IN_A_LINE = 200;
const SHOWN_AROUND_CHANGE = 40;

/** Null if too many lines differ to be lined up quickly. Line endings are no difference. */
export function sideBySide(left: string, right: string): SideBySide | null {
  const all = lineUp(linesOf(left), linesOf(right));
  if (!all) return null;
  const shown = new Uint8Array(all.length);
  all.forEach(({ changed }, at) => {
    if (changed) shown.fill(1, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
  });
  const rows = all.filter((_, at) => shown[at]);
  return {
    rows: rows.slice(0, MOST_ROWS).map(shorten),
    rowsLeftOut: rows.slice(MOST_ROWS).filter(({ changed }) => changed).length,
  };
}

function linesOf(text: string): string[] {
  return text.replace(/(\r\n?|\n)$/, "").split(text.includes("\r") ? /\r\n?|\n/ : "\n");
}

function lineUp(left: string[], right: string[]): DiffRow[] | null {
  const changes = diffArrays(left, right, { maxEditLength: MOST_EDITS });
  if (!changes) return null;
  const rows: DiffRow[] = [];
  let [leftLine, rightLine] = [0, 0];
  // The next row whose right side is free: added lines go beside those that were removed just before.
  let beside = 0;
  for (const { value, added, removed } of changes) {
    if (!added) beside = rows.length + (removed ? 0 : value.length);
    for (const text of value) {
      if (added) rows[beside] = { changed: true, left: rows[beside++]?.left ?? null, right: [++rightLine, text] };
      else rows.push({ changed: removed, left: [++leftLine, text], right: removed ? null : [++rightLine, text] });
    }
  }
  return rows;
}

/** Shortens the stretches that two long lines share, alike on both sides, so that each of their changes shows. */
function shorten({ changed, left, right }: DiffRow): DiffRow {
  const [a, b] = [left?.[1] ?? "", right?.[1] ?? ""];
  const row = (texts: string[]): DiffRow => ({
    changed,
    left: left && [left[0], texts[0] ?? ""],
    right: right && [right[0], texts[1] ?? ""],
  });
  if (!changed) return row([a, b].map((text) => cutAt(text, 0, LONGEST.unchanged)));
  if (Math.max(a.length, b.length) <= LONGEST.changed) return { changed, left, right };
  const parts = left && right ? diffChars(a, b, { maxEditLength: MOST_EDITS_IN_A_LINE }) : undefined;
  const sides = (["added", "removed"] as const).map((other) =>
    (parts ?? [])
      .map((part) => (part[other] ? "" : part.added || part.removed ? part.value : elide(part.value)))
      .join(""),
  );
  if (parts && sides.every((text) => text.length <= LONGEST.changed)) return row(sides);
  let alike = 0;
  while (alike < a.length && a[alike] === b[alike]) alike++;
  const start = Math.max(0, alike - SHOWN_AROUND_CHANGE);
  const cut = Math.max(a.length, b.length) > start + LONGEST.changed;
  return { ...row([a, b].map((text) => cutAt(text, start, LONGEST.changed))), ...(cut && { cut }) };
}

function elide(shared: string): string {
  if (shared.length <= 3 * SHOWN_AROUND_CHANGE) return shared;
  return wholeCharacters(`${shared.slice(0, SHOWN_AROUND_CHANGE)} … ${shared.slice(-SHOWN_AROUND_CHANGE)}`);
}

function cutAt(text: string, start: number, length: number): string {
  const part = wholeCharacters(text.slice(start, start + length));
  return `${start > 0 ? "…" : ""}${part}${text.length > start + length ? "…" : ""}`;
}

/** Cutting can leave half of a character at either end. */
function wholeCharacters(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "");
}
