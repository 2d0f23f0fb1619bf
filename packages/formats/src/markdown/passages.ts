import { FILLER_MARK, mayHaveHtmlLink } from "./markdown-parser.ts";
import { hasMatchAtMark } from "./marks.ts";

// A link or a box needs a bracket or a tag. Only a fence, a comment and a few tags can reach past an empty line.
const SIGNS = ["[", "```", "~~~"];
const LONG_HTML = /<([!?]|script|pre|style|textarea)/iy;

/**
 * The text with a filler for each passage that holds no link or box and cannot change how another is parsed. A passage
 * runs from one unindented line that follows an empty line to the next, where every list and quote ends. The passage
 * at `wholeFrom` and all after it are kept.
 */
export function blankPlainPassages(text: string, wholeFrom: number): string {
  // Carriage returns have become spaces.
  const gap = text.includes("\n\n") ? "\n\n" : "\n \n";
  const signs = [...SIGNS, ...signsOfHtml(text)];
  const places = signs.map((sign) => text.indexOf(sign));
  const nextSign = (from: number): number => {
    let first = Math.max(from, wholeFrom);
    for (let index = 0; index < signs.length; index++) {
      let at = places[index] as number;
      if (at >= 0 && at < from) at = places[index] = text.indexOf(signs[index] as string, from);
      if (at >= 0 && at < first) first = at;
    }
    return first;
  };
  const startsPassage = (at: number): boolean => text.charCodeAt(at + gap.length) > 0x20;

  let result = "";
  let done = 0;
  for (let sign = nextSign(0); sign < text.length; sign = nextSign(done)) {
    let before = text.lastIndexOf(gap, sign);
    while (before > done && !startsPassage(before)) before = text.lastIndexOf(gap, before - 1);
    let after = sign < wholeFrom ? text.indexOf(gap, sign) : -1;
    while (after >= 0 && !startsPassage(after)) after = text.indexOf(gap, after + 1);
    const [start, end] = [Math.max(before, done), after < 0 ? text.length : after + gap.length];
    result += filler(start - done) + text.slice(start, end);
    done = end;
  }
  return result;
}

function signsOfHtml(text: string): string[] {
  return hasMatchAtMark(text, "<", LONG_HTML) ? ["<", ">"] : mayHaveHtmlLink(text) ? ["<"] : [];
}

/** One line, which the parser passes over by its first character. */
function filler(length: number): string {
  return length === 0 ? "" : FILLER_MARK.padEnd(length);
}
