import wrapAnsi from "wrap-ansi";
import type { Span } from "./blocks.ts";
import { printable } from "./printable.ts";
import { widthOf } from "./render.ts";

export function textOf(span: Span): string {
  return typeof span === "string" ? span : span.text;
}

function withText(span: Span, text: string): Span {
  return typeof span === "string" ? text : { ...span, text };
}

/** Breaks a line into rows that keep their tones: between words, or with `anywhere` at the margin. */
export function wrapLine(line: Span[], columns: number, { anywhere = false } = {}): Span[][] {
  const spans = line.map((span) => withText(span, printable(textOf(span).replaceAll("\t", "  ")).normalize()));
  const whole = spans.map(textOf).join("");
  if (widthOf(whole) <= columns) return [spans];
  let start = 0;
  return wrapAnsi(whole, Math.max(2, columns), { hard: true, trim: false, wordWrap: !anywhere })
    .split("\n")
    .flatMap((row, index) => {
      const skipped = index === 0 || anywhere ? 0 : row.length - row.trimStart().length;
      const [from, to] = [start + skipped, start + (anywhere ? row : row.trimEnd()).length];
      start += row.length;
      return from < to ? [slice(spans, from, to)] : [];
    });
}

function slice(spans: Span[], from: number, to: number): Span[] {
  let start = 0;
  return spans.flatMap((span) => {
    const text = textOf(span).slice(Math.max(0, from - start), Math.max(0, to - start));
    start += textOf(span).length;
    return text ? [withText(span, text)] : [];
  });
}
