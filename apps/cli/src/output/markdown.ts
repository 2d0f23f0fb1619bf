import { stripVTControlCharacters } from "node:util";
import MarkdownIt from "markdown-it";
import { command, quiet, type Span, strong } from "./blocks.ts";
import { render, widthOf } from "./render.ts";
import { textOf, wrapLine } from "./wrap.ts";

const parser = new MarkdownIt();
const NARROWEST_TEXT = 8;

type Token = ReturnType<typeof parser.parse>[number];

interface Node {
  token: Token;
  children: Node[];
}

/** Markdown as rows of at most `columns` cells. HTML stays as it is written. */
export function markdownRows(source: string, columns: number): Span[][] {
  return blockRows(treeOf(parser.parse(source, {})), columns, true);
}

/** How much of a text that is still growing lies in blocks that nothing further can change. */
export function settledLength(source: string): number {
  const lines = source.split("\n").slice(0, -1);
  const last = parser.parse(lines.join("\n"), {}).findLast(({ level, map }) => level === 0 && map);
  return lines.slice(0, last?.map?.[0] ?? 0).reduce((length, line) => length + line.length + 1, 0);
}

function treeOf(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open = [top];
  for (const token of tokens) {
    const node = { token, children: [] };
    if (token.nesting === -1) open.pop();
    else open.at(-1)?.push(node);
    if (token.nesting === 1) open.push(node.children);
  }
  return top;
}

function blockRows(nodes: Node[], columns: number, spaced: boolean): Span[][] {
  return nodes.flatMap((node, index) => [...(spaced && index > 0 ? [[]] : []), ...rowsOf(node, columns)]);
}

function rowsOf({ token, children }: Node, columns: number): Span[][] {
  const inside = (margin: string): number => Math.max(NARROWEST_TEXT, columns - widthOf(margin));
  switch (token.type) {
    case "heading_open":
      return linesOf(children).flatMap((line) => wrapLine(line.map(textOf).map(strong), columns));
    case "fence":
    case "code_block":
      return token.content
        .replace(/\n$/, "")
        .split("\n")
        .flatMap((line) => wrapLine([command(line)], inside("  "), { anywhere: true }))
        .map((row) => ["  ", ...row]);
    case "blockquote_open":
      return blockRows(children, inside("> "), true).map((row) => [quiet("> "), ...row]);
    case "bullet_list_open":
    case "ordered_list_open":
      return children.flatMap((item, index) => {
        const mark = token.tag === "ul" ? "• " : `${Number(token.attrGet("start") ?? 1) + index}. `;
        const [first = [], ...rest] = blockRows(item.children, inside(mark), false);
        return [[mark, ...first], ...rest.map((row) => [" ".repeat(mark.length), ...row])];
      });
    case "table_open":
      return tableRows(children, columns);
    case "hr":
      return [[quiet("─".repeat(Math.min(columns, 40)))]];
    default:
      return linesOf(children).flatMap((line) => wrapLine(line, columns));
  }
}

function tableRows(sections: Node[], columns: number): Span[][] {
  const cellsOf = (row: Node): string[] =>
    row.children.map((cell) => linesOf(cell.children).flat().map(textOf).join(""));
  const rows = sections.flatMap(({ children }) => children.map(cellsOf));
  return stripVTControlCharacters(render([{ rows }], { isTTY: true, columns }))
    .split("\n")
    .flatMap((line, index) => wrapLine([index === 0 ? strong(line) : line], columns, { anywhere: true }));
}

/** The lines of a paragraph, a heading or a cell. A line break that its writer made is kept. */
function linesOf(inlines: Node[]): Span[][] {
  const lines: Span[][] = [[]];
  const add = (span: Span): unknown => lines.at(-1)?.push(span);
  const visit = (nodes: Node[], tone: (text: string) => Span): void => {
    for (const { token, children } of nodes) {
      if (token.type.endsWith("break")) lines.push([]);
      else if (token.type === "code_inline") add(command(token.content));
      else if (token.nesting === 0) add(tone(token.content));
      else visit(children, { strong, em: strong, s: (text: string) => quiet(`~${text}~`) }[token.tag] ?? tone);
      const address = token.attrGet("href") ?? token.attrGet("src");
      if (address && token.markup !== "autolink") add(quiet(` (${address})`));
    }
  };
  for (const { token } of inlines) visit(treeOf(token.children ?? []), (text) => text);
  return lines;
}
