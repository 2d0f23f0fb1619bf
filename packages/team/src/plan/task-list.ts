import { type Box, readSpec } from "@squad/formats";
import { ID, LETTERED_ID, markedDependencies, spokenDependencies } from "./task-text.ts";

/** A box of a `tasks.md`, with those below it. */
export interface ListItem {
  /** `T001` or `2.1`, unique in its list. A box that has none is numbered: `n1`, `n2`. */
  id: string;
  title: string;
  /** Its line and sub-bullets. */
  text: string;
  line: number;
  ticked: boolean;
  optional: boolean;
  parallel: boolean;
  /** Items under one heading have the same number. */
  section: number;
  /** The ids that it says it waits for. `T001-T004` is `["T001", "T004"]`. */
  depends: string[][];
  children: ListItem[];
}

const LEADING_ID = new RegExp(String.raw`^[*_[]*(?:Task )?(${ID})[.:)]?[*_\]]*[.:]?(?:\s+|$)`, "i");
const STARRED_ID = new RegExp(String.raw`^${ID}\\?\*\s`, "i");
const PARALLEL = /\[P\]|\(P\)/i;
const HEADING = /^ {0,3}#{1,6}\s/;
const TASK_HEADING = new RegExp(String.raw`^ {0,3}#{2,6} +\**(${LETTERED_ID})\b`, "gm");
const ABOUT_THE_LIST =
  /^\P{L}*(?:(?:\p{L}+ )?validation checklist|task (?:completeness|format)|format validation|\p{L}+[- ]criteria|definition of done)/iu;
// Bullets that start with emphasis are notes, such as `_Requirements: 1.1_`.
const STEP = /\n[ \t]*(?:[-*+]|\d+[.)]) +(?![_* ]|Requirements:|Depends)/;
const CONTINUATION = /^\s+(?![-*+>] |\d+[.)] |```|~~~|\||[*_]*[\p{L} ]{1,20}[*_]*:[*_]*(?:\s|$))\S/u;
const BOX_HEADING = /^ {0,3}(#{1,6})[ \t]+(?=\[[ xX~/!>?-]\]\*?\s)/;

/** Reads a task list of spec-kit, Kiro or OpenSpec. Nesting comes from indentation and from numbers such as 2.1. */
export function readTaskList(written: string): ListItem[] {
  // Pasted text has no-break spaces, after which Markdown sees no list.
  const asWritten = written.replaceAll("\u00a0", " ").split(/\r\n?|\n/);
  const lines = asWritten.map((line) => line.replace(BOX_HEADING, "- "));
  const { boxes } = readSpec(lines.join("\n"));
  const top: ListItem[] = [];
  const open: { item: ListItem; indent: number }[] = [];
  const uses = new Map<string, number>();
  const isNumbered = boxes.some(({ text }) => LEADING_ID.test(text));
  const headings: string[] = [];
  let section = 0;
  for (const [index, box] of boxes.entries()) {
    const above = lines.slice(boxes[index - 1]?.line ?? 0, box.line).filter((line) => HEADING.test(line));
    for (const line of above) {
      headings.length = line.trimStart().search(/\s/);
      headings.push(line);
    }
    const headed = above.length > 0;
    if (headed) section++;
    const indent = indentOf(asWritten[box.line - 1] ?? "");
    const below = lines.slice(box.line, (boxes[index + 1]?.line ?? lines.length + 1) - 1);
    const [, own = ""] = LEADING_ID.exec(box.text) ?? [];
    const count = (uses.get(own) ?? 0) + 1;
    uses.set(own, count);
    const id = own ? own + (count > 1 ? `-${count}` : "") : `n${count}`;
    const item = itemOf(box, id, section, bodyOf(below, indent), indent < 0);
    const holds = (parent: (typeof open)[number]): boolean =>
      (parent.indent < indent && !headed) || id.startsWith(`${parent.item.id}.`);
    open.length = open.findLastIndex(holds) + 1;
    const isAside =
      isNumbered && !own && open.length === 0 && headings.slice(2).some((line) => ABOUT_THE_LIST.test(line));
    item.optional ||= isAside;
    // Prose is read less surely than a mark, so it counts only where it looks back, and cannot make a cycle.
    const isEarlier = (other: string): boolean =>
      other !== own && uses.has(other) && !open.some((group) => group.item.id === other);
    item.depends.push(...spokenDependencies(item.text).filter((range) => range.every(isEarlier)));
    (open.at(-1)?.item.children ?? top).push(item);
    open.push({ item, indent });
  }
  return top;
}

/** Whether a box is work itself, and not only a name for its sub-tasks. Kiro often puts just the tests below a task. */
export function isTask(item: ListItem): boolean {
  return item.children.every((child) => child.optional) || STEP.test(item.text);
}

/** The id of a task that is only a heading, such as `### T001 Add a model`, and so would be missing from a plan. */
export function taskWithoutBox(text: string): string | undefined {
  const headings = [...text.matchAll(TASK_HEADING)];
  const id = headings.find(({ index }, i) => !/\[[ xX]\]\s/.test(text.slice(index, headings[i + 1]?.index)))?.[1];
  const isLettered = (item: ListItem): boolean => /^T/i.test(item.id) || item.children.some(isLettered);
  return id && !readTaskList(text).some(isLettered) ? id : undefined;
}

/** The list with the box of one task ticked, and that of each group that this completes. All else is left as it is. */
export function tickTask(text: string, id: string): string {
  const ticked: number[] = [];
  const isDone = (item: ListItem): boolean => item.optional || (item.ticked && item.children.every(isDone));
  const tick = (item: ListItem): boolean => {
    const below = item.children.some(tick);
    if (item.id === id || (below && item.children.every(isDone))) {
      item.ticked = true;
      ticked.push(item.line);
    }
    return below || item.id === id;
  };
  readTaskList(text).some(tick);
  const lines = text.split(/(?<=\r\n|\r(?!\n)|\n)/);
  return lines.map((line, i) => (ticked.includes(i + 1) ? line.replace(/\[.{1,2}?\]/u, "[x]") : line)).join("");
}

function itemOf(box: Box, id: string, section: number, body: string[], isHeading: boolean): ListItem {
  const { text: first, line, ticked } = box;
  const text = [first, ...body].join("\n").trim();
  const wrapped = isHeading
    ? []
    : body.slice(
        0,
        [...body, ""].findIndex((next) => !CONTINUATION.test(next)),
      );
  const sentence = [first.replace(LEADING_ID, "").replace(PARALLEL, ""), ...wrapped].join(" ");
  const title = sentence.replace(/\s+/g, " ").trim() || id;
  const marks = { ticked, optional: box.optional || STARRED_ID.test(first), parallel: PARALLEL.test(first) };
  return { id, title, text, line, ...marks, section, depends: markedDependencies(text), children: [] };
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
