import { nameOf } from "@squad/paths";
import type { Box } from "../markdown/boxes.ts";
import { lineStartsOf } from "../markdown/markdown.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { boxMarks } from "./box-marks.ts";
import { isDoneStatus } from "./finished.ts";
import { boxesOf, idMaker, itemOf, LEADING_ID, type ListItem, type ListText, readListText } from "./list-items.ts";
import { STATUS_TASK, statusMarks } from "./list-status.ts";
import { listTasks } from "./list-tasks.ts";
import { MARKDOWN, specDependencies } from "./plain-spec.ts";
import { withoutCodes } from "./stray-codes.ts";
import { falseHeadings, TASK_HEADING, type TaskHeading, taskHeadings } from "./task-headings.ts";
import { findAgain, type Mark, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";
import { filesInTask } from "./task-text.ts";

const SAYS_DONE = /[✅✔✓☑]|\[x\]|[([—–-] ?(?:[Dd]one|DONE|[Cc]omplete(?:d)?|COMPLETED?)[)\]*]*\s*$/u;
// Where a heading says that it is done, or would: after its words, and before any closing hashes.
const DONE_AT_END = /((?: \(done\)| [✅✔✓☑]\ufe0f?)?)(?:[ \t]{1,9}#{1,9})?\s{0,99}$/diu;
const STATUS = /^[\s*_>-]*status[*_ ]*:[*_ ]*(.+)/im;

interface Section extends ListItem {
  steps: Box[];
}

/** A plan whose tasks are sections, `### Task 3` or `### T003`, as superpowers writes them. Boxes are their steps. */
export const headedPlan: TaskSource = {
  matches(path, read): boolean {
    const text = MARKDOWN.test(path) ? textAt(read, path) : "";
    if (
      !withoutCodes(text)
        .split(/[\r\n]+/)
        .some((line) => TASK_HEADING.test(line))
    )
      return false;
    const list = readListText(text);
    const headings = taskHeadings(list);
    // `# Task 3` as a file's one title makes the file that task.
    if (headings.length === 0 || (headings.length === 1 && headings[0]?.level === 1)) return false;
    // In a task list, boxes with ids of their own are the tasks, and headings only group them.
    const hasOwnId = ({ text }: Box): boolean => /^T|\./i.test(LEADING_ID.exec(text)?.[1] ?? "");
    return !/(^|[^a-z])tasks[^a-z]/i.test(nameOf(path)) || !boxesOf(list).some(hasOwnId);
  },
  read: (paths, reading) => paths.flatMap((path) => readPlan(path, reading)),
  marks(task, read): Mark[] {
    const text = textAt(read, task.path);
    if (task.own === STATUS_TASK) return statusMarks(task.path, text);
    const sections = readSections(readListText(text));
    const own = task.own === null ? undefined : findAgain(sections, task);
    if (own && !own.aside && own.steps.every(({ optional }) => optional)) return [headingMark(task.path, text, own)];
    const steps = task.own === null ? sections.flatMap((each) => each.steps) : (own?.steps ?? []);
    const keyOf = idMaker();
    const boxes = steps.map((step) => ({
      key: keyOf(step.text),
      line: step.line,
      tick: !step.ticked && !step.optional,
    }));
    return boxMarks(task.path, text, boxes);
  },
};

/** With nothing to tick, only its heading can tell another clone that a task is done. */
function headingMark(path: string, text: string, { line, ticked }: Section): Mark {
  const [from = 0, to] = lineStartsOf(text).slice(line - 1, line + 1);
  const [start = 0, end = 0] = DONE_AT_END.exec(text.slice(from, to))?.indices?.[1] ?? [];
  return { path, key: "heading", start: from + start, end: from + end, done: ticked ? null : " (done)" };
}

function readPlan(path: string, reading: Reading): SourceTask[] {
  const text = textAt(reading.read, path);
  const list = readListText(text);
  const sections = readSections(list);
  const content = readSpec(text);
  if (sections.every(({ files }) => files?.length === 0)) {
    for (const section of sections) section.files = filesInTask(section.steps.map((step) => step.text).join("\n"));
  }
  if (list.unclosed && list.lines.slice(list.unclosed).some((line) => TASK_HEADING.test(line))) {
    const message = "This code fence is never closed, so the tasks below it may be misread. Close it.";
    reading.warn({ path, line: list.unclosed, message });
  }
  for (const { id, line } of falseHeadings(list)) {
    reading.warn({ path, line, message: `This is no heading, so task ${id} is not planned. Write: ### Task ${id}: …` });
  }
  const tasks = listTasks(path, list, sections, reading, specDependencies(path, content, reading));
  const unmarked = sections.find(({ steps, ticked, optional }) => steps.length === 0 && !ticked && !optional);
  if (unmarked && content.boxes.length > 0 && tasks.every(({ done }) => done)) {
    const message = `The plan counts as finished, though task ${unmarked.id} has no steps to tick. To plan that task, give it an open box.`;
    reading.warn({ path, line: unmarked.line, message });
  }
  return tasks;
}

function readSections(list: ListText): Section[] {
  const { lines, headings } = list;
  const all = taskHeadings(list);
  // `## Task 1` above `### Task 1.1` only groups its parts.
  const tasks = all.filter(({ id }, index) => !all[index + 1]?.id.startsWith(`${id}.`));
  const idOf = idMaker();
  const sections: Section[] = [];
  let read = 0;
  const addBoxesUpTo = (end: number): void => {
    for (const box of boxesIn(lines, read, end)) {
      sections.push({
        ...itemOf(box, idOf(""), headings[box.line - 1], [], false),
        aside: true,
        files: [],
        steps: [box],
      });
    }
  };
  for (const [index, task] of tasks.entries()) {
    const limit = (tasks[index + 1]?.line ?? lines.length + 1) - 1;
    let end = task.line;
    const endsAt = (at: number): boolean => headings[at]?.line === at + 1 && (headings[at]?.level ?? 0) <= task.level;
    while (end < limit && !(endsAt(end) && !/^\W*(step|files)\b/i.test(headings[end]?.text ?? ""))) end++;
    addBoxesUpTo(task.line - 1);
    sections.push(sectionOf(list, task, idOf(task.id), end));
    read = end;
  }
  addBoxesUpTo(lines.length);
  return sections;
}

function sectionOf({ lines, headings }: ListText, task: TaskHeading, id: string, end: number): Section {
  const text = lines
    .slice(task.line - 1, end)
    .join("\n")
    .replace(/\n-{3,}\s*$/, "")
    .trim();
  const steps = boxesIn(lines, task.line - 1, end);
  const needed = steps.filter(({ optional }) => !optional);
  const saysDone =
    SAYS_DONE.test(task.lead + task.rest.replace(/ #+\s*$/, "")) || isDoneStatus(STATUS.exec(text)?.[1] ?? "");
  const title =
    task.rest
      .replace(DONE_AT_END, "")
      .replace(/\[P\]|\(P\)/i, "")
      .replace(/^[\s*_\]:：.)—–-]+|\*\*\s*$/g, "")
      .trim() || `Task ${id}`;
  const declared = readSpec(text).files;
  const above = headings[task.line - 1];
  return {
    id,
    title,
    text,
    line: task.line,
    ticked: needed.length > 0 ? needed.every(({ ticked }) => ticked) : saysDone,
    optional: task.lead.includes("~~"),
    aside: false,
    parallel: /\[P\]|\(P\)/i.test(task.lead + task.rest),
    heading: above?.line === task.line ? above.path.at(-2) : above,
    files: declared.length > 0 ? declared : filesInTask(title),
    children: [],
    steps,
  };
}

/** Each section is parsed alone, so that a stray fence in one hides nothing in the next. */
function boxesIn(lines: string[], start: number, end: number): Box[] {
  const part = readListText(lines.slice(start, end).join("\n"));
  const shown = part.lines.map((line, index) => (part.hidden[index] ? "" : line));
  return boxesOf({ lines: shown }).map((box) => ({ ...box, line: box.line + start }));
}
