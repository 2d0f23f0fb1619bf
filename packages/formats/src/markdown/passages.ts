import { FILLER_MARK } from "./markdown-parser.ts";
import { hasMatchAtMark, placesOfMark } from "./marks.ts";

/** The offsets that a reader needs parsed. */
export interface Wanted {
  places: number[];
  /** Each may be in a heading or a label, so what stands under it is needed too. */
  labels?: number[];
  /** Of these it needs to know only that they are in no code or HTML, which a `Filler` node over them tells. */
  plain?: number[];
}

// Only a fence, a comment and a few tags can reach past an empty line.
const LONG_HTML = /<([!?]|script|pre|style|textarea)/iy;
const LONG_HTML_END = />(?<=(--|\?|\]\]|<\/(script|pre|style|textarea))>)/iy;
const DECLARATION = /<![A-Z]/y;
const STARTS_BLOCK = /(?<=^[-*+>\d.)\s]*)</my;
const HEADING = /^ {0,3}(#{1,6})[ \t]/;
const UNDERLINE = /^ {0,3}(=+|-+)[ \t]*$/m;
const LIST_MARK = /[-*+\d]/;
// Each label costs a pass over what stands under it.
const MOST_LABELS = 50;

/**
 * The text with a filler for each passage that is not wanted and cannot change how a wanted one is parsed. A passage
 * runs from one unindented line that follows an empty line to the next, where every list item and quote ends.
 */
export function blankOtherPassages(text: string, { places, labels = [], plain = [] }: Wanted): string {
  if (places.length + labels.length + plain.length === 0) return "";
  const passages = new Passages(text);
  const reaches = new Map(labels.map((at) => [at, labels.length > MOST_LABELS ? text.length : passages.endUnder(at)]));
  const last = [...places, ...reaches.values(), ...plain].reduce((a, b) => Math.max(a, b));
  const tags = plain.length > 0 ? placesOfMark(text, "<", STARTS_BLOCK) : [];
  let result = "";
  let done = 0;
  for (const at of Int32Array.from([...places, ...labels, ...passages.longMarks, ...tags]).sort()) {
    if (at > last) break;
    const end = reaches.get(at) ?? (at < done ? done : passages.endAfter(at));
    if (end <= done) continue;
    const start = at < done ? done : Math.max(passages.gapBefore(at), done);
    result += filler(start - done) + text.slice(start, end);
    done = end;
  }
  return result + filler(Math.max(0, Math.min(last + 1, text.length) - done));
}

class Passages {
  /** Where a block that holds empty lines may start or end. */
  readonly longMarks: number[];
  private readonly gap: string;

  constructor(private readonly text: string) {
    // Carriage returns have become spaces.
    this.gap = text.includes("\n\n") ? "\n\n" : "\n \n";
    const html = placesOfMark(text, "<", LONG_HTML);
    const isAnyEnd = html.length > 0 && hasMatchAtMark(text, "<", DECLARATION);
    const ends = html.length > 0 ? placesOfMark(text, ">", isAnyEnd ? undefined : LONG_HTML_END) : [];
    this.longMarks = placesOfMark(text, "```").concat(placesOfMark(text, "~~~"), html, ends);
  }

  /** The empty line before the passage at an offset, or -1. */
  gapBefore(at: number): number {
    let gap = this.text.lastIndexOf(this.gap, at);
    while (gap > 0 && !this.startsPassage(gap)) gap = this.text.lastIndexOf(this.gap, gap - 1);
    return gap;
  }

  /** Where the next passage starts. */
  endAfter(at: number): number {
    let gap = this.text.indexOf(this.gap, at);
    while (gap >= 0 && !this.startsPassage(gap)) gap = this.text.indexOf(this.gap, gap + 1);
    return gap < 0 ? this.text.length : gap + this.gap.length;
  }

  /** A heading governs its section, and a label the block that follows it. A fence or a comment may hide their end. */
  endUnder(label: number): number {
    const { text } = this;
    const start = text.lastIndexOf("\n", label) + 1;
    let end = this.endAfter(label);
    const rest = text.slice(start, end);
    const level = UNDERLINE.test(rest) ? 1 : HEADING.exec(rest)?.[1]?.length;
    const goesOn = (at: number): boolean =>
      level ? (HEADING.exec(text.slice(at, at + 7))?.[1]?.length ?? 7) > level : LIST_MARK.test(text.charAt(at));
    if (!level) end = this.endAfter(end);
    while (end < text.length && goesOn(end)) end = this.endAfter(end);
    // Without the next heading, the section would take in every later passage that is kept.
    if (level) end = this.endAfter(end);
    return this.longMarks.some((at) => at >= start && at < end) ? text.length : end;
  }

  private startsPassage(gap: number): boolean {
    return this.text.charCodeAt(gap + this.gap.length) > 0x20;
  }
}

/** One line, which the parser passes over by its first character. */
function filler(length: number): string {
  return length === 0 ? "" : FILLER_MARK.padEnd(length);
}
