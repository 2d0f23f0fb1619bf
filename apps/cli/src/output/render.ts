import picocolors from "picocolors";
import stringWidth from "string-width";
import wrapAnsi, { type Options } from "wrap-ansi";
import type { Block, Span, Table, Tone } from "./blocks.ts";
import { printable } from "./printable.ts";

export interface Screen {
  isTTY?: boolean;
  columns?: number;
}

const COLOURS = {
  good: "green",
  bad: "red",
  caution: "yellow",
  quiet: "dim",
  strong: "bold",
  command: "cyan",
} as const satisfies Record<Tone, string>;
const GAP = 2;
const NARROWEST_COLUMN = 8;

/** Colour and fitting apply to a terminal only: piped output keeps every cell whole. */
export function render(blocks: Block[], screen: Screen): string {
  const colours = picocolors.createColors(
    Boolean(screen.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb",
  );
  const paint = (span: Span): string =>
    typeof span === "string" ? printable(span) : colours[COLOURS[span.tone]](printable(span.text));
  const room = (screen.isTTY && screen.columns) || Number.POSITIVE_INFINITY;
  return blocks
    .flatMap((block) => (isTable(block) ? renderTable(block, paint, room) : [block].flat().map(paint).join("")))
    .join("\n");
}

function isTable(block: Block): block is Table {
  return typeof block === "object" && "rows" in block;
}

function renderTable({ head, rows, numeric = [] }: Table, paint: (span: Span) => string, room: number): string[] {
  if (rows.length === 0) return [];
  const heading = head ? [head.map((text): Span => ({ text, tone: "quiet" }))] : [];
  const cells = [...heading, ...rows].map((row) => row.map(paint));
  const natural = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column] ?? "")), 1),
  );
  // A command that is broken over two lines cannot be pasted.
  const whole = natural.map((_, column) =>
    rows.some(({ [column]: span }) => typeof span === "object" && span.tone === "command"),
  );
  const widths = fit(natural, whole, room);
  const pad = (text: string, width: number, column: number): string => {
    const space = " ".repeat(Math.max(0, width - widthOf(text)));
    return " ".repeat(GAP) + (numeric.includes(column) ? space + text : text + space);
  };
  return cells.flatMap((row) => {
    const parts = widths.map((width, column) => wrap(row[column] ?? "", width));
    return Array.from({ length: Math.max(...parts.map(({ length }) => length)) }, (_, line) =>
      widths
        .map((width, column) => pad(parts[column]?.[line] ?? "", width, column))
        .join("")
        .trimEnd(),
    );
  });
}

export function wrap(text: string, width: number, options?: Options): string[] {
  return widthOf(text) <= width ? [text] : wrapAnsi(text, width, { hard: true, ...options }).split("\n");
}

/** Most cells are plain ASCII, and need not be split into graphemes. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Narrows the widest columns until the table fits, but for those kept `whole`. Their cells wrap, so nothing is cut. */
function fit(widths: number[], whole: boolean[], room: number): number[] {
  let limit = Math.min(room, Math.max(...widths));
  const capped = (): number[] => widths.map((width, column) => (whole[column] ? width : Math.min(width, limit)));
  while (limit > NARROWEST_COLUMN && capped().reduce((sum, width) => sum + width + GAP, 0) > room) limit--;
  return capped();
}
