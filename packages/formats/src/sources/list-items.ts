import type { Box } from "../markdown/boxes.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { type Fences, readFences } from "./fences.ts";
import { type Heading, headingsByLine } from "./headings.ts";
import { hasCodes, withoutCodes } from "./stray-codes.ts";
import { linesOf } from "./task-source.ts";
import { ID } from "./task-text.ts";

/** A box of a task list with those below it, or a task's section of a plan. */
export interface ListItem {
  /** `T001` or `2.1`, unique in its list. A box that has none is numbered: `n1`, `n2`. */
  id: string;
  title: string;
  /** Its line and sub-bullets. */
  text: string;
  line: number;
  ticked: boolean;
  optional: boolean;
  /** It is about the list, as in a validation checklist. Such a box is work only once nothing else is open. */
  aside: boolean;
  parallel: boolean;
  heading: Heading | undefined;
  /** Set where they are not simply the paths in its text. */
  files?: string[];
  children: ListItem[];
}

/** A Markdown file, line by line. */
export interface ListText extends Fences {
  lines: string[];
  headings: (Heading | undefined)[];
  /** The first line of a heading or box that had codes in it, which `lines` lacks. */
  garbled: number | null;
}

export const LEADING_ID = new RegExp(String.raw`^[*_[~]*(?:Task )?(${ID})[.:)]?[*_\]~]*[.:]?(?:\s+|$)`, "i");
const PARALLEL = /\[P\]|\(P\)/i;
const HEADING = /^ {0,3}#{1,6}\s/;
const ABOUT_THE_LIST =
  /^\P{L}*(?:(?:\p{L}+ )?validation checklist|task (?:completeness|format)|format validation|\p{L}+[- ]criteria|definition of done)/iu;
const CONTINUATION = /^\s+(?![-*+>] |\d+[.)] |```|~~~|\||[*_]*[\p{L} ]{1,20}[*_]*:[*_]*(?:\s|$))\S/u;
const BOX_HEADING = /^ {0,3}(#{1,6})[ \t]+(?:- )?(?=\[[ xX~/!>?-]\]\*?\s)/;
const BOX_CELL = /\| *(\[[ xX]\]) *(?=\|)/;

export function readListText(text: string): ListText {
  const lines = linesOf(withoutCodes(text));
  // Some agents save the whole answer, with the fence that they showed it in.
  const [first, last] = [lines.findIndex((line) => line.trim()), lines.findLastIndex((line) => line.trim())];
  if (/^`{3,}(markdown|md)\s*$/.test(lines[first] ?? "") && /^`{3,}\s*$/.test(lines[last] ?? ""))
    [lines[first], lines[last]] = ["", ""];
  const fences = readFences(lines);
  const plain = lines.map((line) => line.replace(BOX_HEADING, "- "));
  const isGarbled = (line: string, index: number): boolean =>
    hasCodes(line) && !fences.hidden[index] && /^\s*(#|[-*+] ?\[)/.test(lines[index] ?? "");
  const garbled = hasCodes(text) ? linesOf(text).findIndex(isGarbled) + 1 || null : null;
  return { lines, ...fences, headings: headingsByLine(plain, fences.hidden), garbled };
}

/** The boxes of the list, with those that lead a heading or fill a table's cell. */
export function boxesOf({ lines }: Pick<ListText, "lines">): Box[] {
  return readSpec(lines.map(asBullet).join("\n")).boxes;
}

function asBullet(line: string): string {
  const box = line.startsWith("|") ? BOX_CELL.exec(line)?.[1] : undefined;
  return box ? `- ${box} ${line.replace(BOX_CELL, "").replaceAll("|", " ")}` : line.replace(BOX_HEADING, "- ");
}

/** Nesting comes from indentation and from numbers such as 2.1. */
export function readListItems(list: ListText): ListItem[] {
  const { lines, headings } = list;
  const boxes = boxesOf(list);
  const top: ListItem[] = [];
  const open: { item: ListItem; indent: number }[] = [];
  const idOf = idMaker();
  const isInTable = (box: Box): boolean => lines[box.line - 1]?.startsWith("|") === true;
  const isNumbered = boxes.some(({ text }) => LEADING_ID.test(text));
  const hasBullets = !boxes.every(isInTable);
  for (const [index, box] of boxes.entries()) {
    const heading = headings[box.line - 1];
    const indent = indentOf(lines[box.line - 1] ?? "");
    const below = lines.slice(box.line, (boxes[index + 1]?.line ?? lines.length + 1) - 1);
    const [, own = ""] = LEADING_ID.exec(box.text) ?? [];
    const item = itemOf(box, idOf(own), heading, bodyOf(below, indent), indent < 0);
    const holds = (parent: (typeof open)[number]): boolean =>
      (parent.indent < indent && parent.item.heading === heading) || item.id.startsWith(`${parent.item.id}.`);
    open.length = open.findLastIndex(holds) + 1;
    const isAboutTheList = heading?.path.some(({ level, text }) => level > 1 && ABOUT_THE_LIST.test(text)) === true;
    item.aside = isInTable(box) ? hasBullets : isNumbered && !own && open.length === 0 && isAboutTheList;
    (open.at(-1)?.item.children ?? top).push(item);
    open.push({ item, indent });
  }
  return top;
}

/** Makes ids unique: the second `1.1` is `1.1-2`, and those that are empty are `n1`, `n2`. */
export function idMaker(): (own: string) => string {
  const uses = new Map<string, number>();
  return (own) => {
    const count = (uses.get(own) ?? 0) + 1;
    uses.set(own, count);
    return own ? own + (count > 1 ? `-${count}` : "") : `n${count}`;
  };
}

export function withChildren(item: ListItem): ListItem[] {
  return [item, ...item.children.flatMap(withChildren)];
}

export function itemOf(
  box: Box,
  id: string,
  heading: Heading | undefined,
  body: string[],
  isHeading: boolean,
): ListItem {
  const { text: first, line, ticked, optional } = box;
  const text = [first, ...body].join("\n").trim();
  const wrappedLines = isHeading ? 0 : [...body, ""].findIndex((next) => !CONTINUATION.test(next));
  const sentence = [first.replace(LEADING_ID, "").replace(PARALLEL, ""), ...body.slice(0, wrappedLines)].join(" ");
  const title = sentence.replace(/\s+/g, " ").trim() || id;
  const marks = { ticked, optional, aside: false, parallel: PARALLEL.test(first) };
  return { id, title, text, line, ...marks, heading, children: [] };
}

/** A heading with a box holds all that is below it, so it counts as left of the margin. */
function indentOf(line: string): number {
  const level = BOX_HEADING.exec(line)?.[1]?.length;
  if (level) return level - 7;
  return line.replaceAll("\t", "    ").search(/\S|$/);
}

function bodyOf(lines: string[], indent: number): string[] {
  const end = lines.findIndex(
    (line) => (line.trim() !== "" && indentOf(line) <= indent) || (indent < 0 && HEADING.test(line)),
  );
  return end < 0 ? lines : lines.slice(0, end);
}
