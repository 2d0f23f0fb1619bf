import { type BlockParser, InlineContext, type InlineParser, parser, Table } from "@lezer/markdown";
import { placesOfMark } from "./marks.ts";

const DEEPEST = 100;
const MOST_MARKS = 1000;
const ADDRESS_ATTRIBUTE = /=(?<=(href|src)\s*=)/iy;

/** Starts a line that stands in for text that need not be parsed. It is a control character. */
export const FILLER_MARK = "\x9f";

const filler: BlockParser = {
  name: "Filler",
  before: "LinkReference",
  parse(context, line): boolean {
    if (!line.text.startsWith(FILLER_MARK)) return false;
    context.addElement(context.elt("Filler", context.lineStart, context.lineStart + line.text.length));
    context.nextLine();
    return true;
  },
};

/** Each level costs a pass over the line and a frame of the stack. */
const tooDeep: BlockParser = {
  name: "TooDeep",
  before: "Blockquote",
  parse(context): boolean {
    if (context.depth <= DEEPEST) return false;
    context.nextLine();
    return true;
  },
};

/** The parser takes any `[b]` for a link, and so would miss the real one in `[a [b] c](x.md)`. */
const plainBrackets: InlineParser = {
  name: "PlainBrackets",
  before: "LinkEnd",
  parse(context, next, at): number {
    if (next !== 0x5d || context.char(at + 1) === 0x28) return -1;
    const openers = [InlineContext.linkStart, InlineContext.imageStart];
    const opening = Math.max(...openers.map((type) => context.findOpeningDelimiter(type) ?? -1));
    for (const element of opening < 0 ? [] : context.takeContent(opening)) context.addElement(element);
    return at + 1;
  },
};

/** Tried first, at the start of each paragraph, so that it can take the whole paragraph from the other parsers. */
const onlyLinks: InlineParser = {
  name: "OnlyLinks",
  before: "Escape",
  parse(context, _next, at): number {
    const { text, offset, end } = context;
    if (at !== offset) return -1;
    // Only links are wanted of a paragraph, and most have none.
    if (!text.includes("](") && placesOfHtmlLinks(text).length === 0) return end;
    if (text.length <= MOST_MARKS || pieceLength(text) === text.length) return -1;
    // At each bracket, tag or backtick the parser may go over its whole paragraph, so thousands are read in pieces.
    for (let start = 0; start < text.length; ) {
      const piece = text.slice(start, start + pieceLength(text.slice(start)));
      for (const element of context.parser.parseInline(piece, offset + start)) context.addElement(element);
      start += piece.length;
    }
    return end;
  },
};

/** Finds blocks and links, in a time that grows no faster than the text. */
export const markdownParser = parser.configure([
  Table,
  {
    defineNodes: [{ name: "Filler", block: true }],
    remove: ["Emphasis", "HardBreak", "Entity"],
    parseBlock: [filler, tooDeep],
    parseInline: [onlyLinks, plainBrackets],
  },
]);

/** Most angle brackets in a spec are those of a type or a placeholder. */
export function placesOfHtmlLinks(text: string): number[] {
  return text.includes("<") ? placesOfMark(text, "=", ADDRESS_ATTRIBUTE) : [];
}

/** A piece ends with a line or else a link, where there is one. */
function pieceLength(text: string): number {
  let marks = 0;
  for (const { index } of text.matchAll(/[[\]<`]/g)) {
    if (++marks <= MOST_MARKS) continue;
    const piece = text.slice(0, index);
    return piece.lastIndexOf("\n") + 1 || piece.lastIndexOf(")") + 1 || index;
  }
  return text.length;
}
