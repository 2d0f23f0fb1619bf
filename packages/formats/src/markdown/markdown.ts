import type { SyntaxNode, SyntaxNodeRef, Tree } from "@lezer/common";
import { markdownParser } from "./markdown-parser.ts";

/** A parsed text. Offsets in the tree are offsets in `text`. */
export class Markdown {
  private readonly tree: Tree;
  private lineStarts: number[] | undefined;

  constructor(
    readonly text: string,
    bodyStart: number,
  ) {
    // Front matter, a BOM and carriage returns are blanked rather than cut, so that every offset holds.
    const body = text
      .slice(bodyStart)
      .replace(/^\ufeff|\r(?=\n)/g, " ")
      .replaceAll("\r", "\n")
      // `[^1]: text` is a footnote, though it has the shape of a link definition.
      .replace(/(\[\^[^[\]\n]*\]):/g, "$1 ")
      // The parser misses a table whose rule ends in spaces, so they change places with its last bar.
      .replace(/\|(?<=[-: ].)([ \t]+)$/gm, "$1|");
    this.tree = markdownParser.parse(" ".repeat(bodyStart) + body);
  }

  /** The top-level blocks. */
  blocks(): SyntaxNode[] {
    return childrenOf(this.tree.topNode);
  }

  /** Every node of one of these kinds, in order. */
  find(...names: string[]): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    const cursor = this.tree.cursor();
    while (cursor.next()) if (names.includes(cursor.name)) found.push(cursor.node);
    return found;
  }

  source({ from, to }: SyntaxNodeRef): string {
    return this.text.slice(from, to);
  }

  /** The line, counted from 1, that holds an offset. */
  lineAt(offset: number): number {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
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
    const [, style, level] = /^(ATX|Setext)Heading(\d)$/.exec(node.name) ?? [];
    if (!style) return null;
    const [first, second] = node.getChildren("HeaderMark");
    const text =
      style === "ATX" ? this.text.slice(first?.to, second?.from ?? node.to) : this.text.slice(node.from, first?.from);
    return { level: Number(level), text: text.trim().replace(/\s+/g, " ") };
  }
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}
