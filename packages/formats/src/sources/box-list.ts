import { nameOf } from "@squad/paths";
import { isTaskList } from "../conventions/names.ts";
import { boxMarks } from "./box-marks.ts";
import { boxesOf, LEADING_ID, type ListItem, readListItems, readListText, withChildren } from "./list-items.ts";
import { STATUS_TASK, statusMarks } from "./list-status.ts";
import { listTasks } from "./list-tasks.ts";
import { MARKDOWN } from "./plain-spec.ts";
import { taskHeadings } from "./task-headings.ts";
import { findAgain, type Mark, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";

const BOX_LINE = /^\s*(?:[-*+]|\d+[.)]) ?\[ ?\]\s/;

/** The `tasks.md` of spec-kit, Kiro and OpenSpec, and a file such as `tasks-api.md` whose boxes have ids. */
export const boxList: TaskSource = {
  matches: (path, read) =>
    isTaskList(path) ||
    (MARKDOWN.test(path) &&
      /(^|[^a-z])tasks[^a-z]/i.test(nameOf(path)) &&
      boxesOf(readListText(textAt(read, path))).some(({ text }) => LEADING_ID.test(text))),
  read: (paths, reading) => paths.flatMap((path) => readList(path, reading)),
  marks(task, read): Mark[] {
    const text = textAt(read, task.path);
    if (task.own === STATUS_TASK) return statusMarks(task.path, text);
    const items = readListItems(readListText(text)).flatMap(withChildren);
    const own = findAgain(items, task);
    if (!own) return [];
    // The box above is ticked along with the last of its sub-tasks.
    const above = items.filter((item) => item !== own && withChildren(item).includes(own)).reverse();
    const ticking = new Set([own]);
    const isDone = (item: ListItem): boolean =>
      item.optional || ((item.ticked || ticking.has(item)) && item.children.every(isDone));
    for (const item of above) if (item.children.every(isDone)) ticking.add(item);
    const boxes = [own, ...above].map((item, depth) => {
      return { key: String(depth), line: item.line, tick: ticking.has(item) && !item.ticked };
    });
    const isSpecKit = /^T\d/.test(own.id) && read(".specify/templates/tasks-template.md") !== null;
    return boxMarks(task.path, text, boxes, isSpecKit ? "X" : "x");
  },
};

function readList(path: string, reading: Reading): SourceTask[] {
  const list = readListText(textAt(reading.read, path));
  const warn = (line: number, message: string): void => reading.warn({ path, line, message });
  const items = readListItems(list);
  const all = items.flatMap(withChildren);
  const lines = new Set(all.map(({ line }) => line));
  const { unclosed } = list;
  const missed = (index: number): boolean => BOX_LINE.test(list.lines[index] ?? "") && !lines.has(index + 1);
  if (unclosed && list.lines.some((_, index) => index >= unclosed && missed(index))) {
    warn(unclosed, "This code fence is never closed, so the boxes below it are not read. Close it.");
  }
  const indented = list.lines.findIndex((_, index) => !list.hidden[index] && missed(index));
  if (indented >= 0)
    warn(
      indented + 1,
      "Markdown sees no list here, so this box is not read. Check its indentation and the lines above it.",
    );
  const ids = new Set(all.map(({ id }) => id));
  const headings = new Set(all.flatMap(({ heading }) => heading?.path.map(({ line }) => line) ?? []));
  for (const { id, line } of taskHeadings(list)) {
    if (!ids.has(id) && !headings.has(line) && !lines.has(line))
      warn(line, `This task has no box, so it is not planned. Write: - [ ] ${id}`);
  }
  const order =
    list.lines[0]?.trim() === "---"
      ? list.lines.slice(0, list.lines.indexOf("---", 1)).findIndex((line) => /^depends.?on *:(?! *\[\])/i.test(line))
      : -1;
  if (order >= 0) warn(order + 1, "A task list's depends-on is not read. Plan this list once that work is done.");
  if (items.length === 0) warn(1, `It has no boxes. Write each task as a line like: - [ ] T001 Add src/a.ts`);
  return listTasks(path, list, items, reading);
}
