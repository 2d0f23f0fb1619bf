import type { SyntaxNode, SyntaxNodeRef, Tree } from "@lezer/common";
import { markdownParser } from "./markdown-parser.ts";
import { blankOtherPassages, type Wanted } from "./passages.ts";

export const HEADINGS = ["ATXHeading", "SetextHeading"].flatMap((style) => [1, 2, 3, 4, 5, 6].map((n) => style + n));
const LEVELS = new Map(HEADINGS.map((name) => [name, Number(name.at(-1))]));

/** A parsed text. Offsets in the tree are offsets in `text`. */
export class Markdown {
  private readonly tree: Tree;
  private lineStarts: number[] | undefined;

  /** With `wanted`, the tree may lack the blocks that are elsewhere, which is much quicker. */
  constructor(
    readonly text: string,
    bodyStart: number,
    wanted?: Wanted,
  ) {
    // Front matter is blanked rather than cut, so that every offset holds.
    const body = " ".repeat(bodyStart) + asParsed(text.slice(bodyStart));
    this.tree = markdownParser.parse(withPlainTableRules(wanted ? blankOtherPassages(body, wanted) : body));
  }

  /** The top-level blocks. */
  blocks(): SyntaxNode[] {
    return childrenOf(this.tree.topNode);
  }

  /** The nodes of these kinds that hold one of `places`. Both are in order. */
  findAt(places: number[], ...names: string[]): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    const cursor = this.tree.cursor();
    for (let next = 0, enter = true; next < places.length && cursor.next(enter); ) {
      while (next < places.length && (places[next] as number) < cursor.from) next++;
      enter = next < places.length && (places[next] as number) < cursor.to;
      if (enter && names.includes(cursor.name)) found.push(cursor.node);
    }
    return found;
  }

  source({ from, to }: SyntaxNodeRef): string {
    return this.text.slice(from, to);
  }

  /** The line, counted from 1, that holds an offset. */
  lineAt(offset: number): number {
    this.lineStarts ??= lineStartsOf(this.text);
    let [low, high] = [0, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** A heading's level and its text without the marks, or null for any other node. */
  heading(node: SyntaxNode): { level: number; text: string } | null {
    const level = headingLevel(node);
    if (level === 0) return null;
    const [first, second] = node.getChildren("HeaderMark");
    const text = node.name.startsWith("ATX")
      ? this.text.slice(first?.to, second?.from ?? node.to)
      : this.text.slice(node.from, first?.from);
    return { level, text: text.trim().replace(/\s+/g, " ") };
  }
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** Zero for a node that is no heading. */
export function headingLevel(node: SyntaxNodeRef): number {
  return LEVELS.get(node.name) ?? 0;
}

/** The text as the parser needs it, with every character at its own offset. */
function asParsed(text: string): string {
  let body = text.startsWith("\ufeff") ? ` ${text.slice(1)}` : text;
  if (body.includes("\r")) body = body.replaceAll("\r\n", " \n").replaceAll("\r", "\n");
  // `[^1]: text` is a footnote, though it has the shape of a link definition.
  return body.includes("[^") ? body.replace(/(\[\^[^[\]\n]*\]):/g, "$1 ") : body;
}

/** The parser misses a table whose rule ends in spaces, so they change places with its last bar. */
function withPlainTableRules(body: string): string {
  return body.includes("|") ? body.replace(/\|(?<=[-: ].)([ \t]+)$/gm, "$1|") : body;
}

export function lineStartsOf(text: string): number[] {
  const plain = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
  const starts = [0];
  for (let at = plain.indexOf("\n"); at >= 0; at = plain.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}
