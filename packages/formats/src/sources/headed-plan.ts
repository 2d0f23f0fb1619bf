import { nameOf } from "@squad/paths";
import type { Box } from "../markdown/boxes.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { boxMarks } from "./box-marks.ts";
import { isDoneStatus } from "./finished.ts";
import { boxesOf, idMaker, itemOf, LEADING_ID, type ListItem, type ListText, readListText } from "./list-items.ts";
import { listTasks } from "./list-tasks.ts";
import { MARKDOWN, specDependencies } from "./plain-spec.ts";
import { findAgain, type Mark, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";
import { filesInTask, LETTERED_ID } from "./task-text.ts";

const TASK_WORD = "(?:Task|Tarea|Tarefa|Tâche|Aufgabe|Задача|任务|任務|タスク|작업|태스크)";
const TASK_HEADING = new RegExp(
  String.raw`^ {0,3}(#{1,6})[ \t]+((?:\[.?\]\s|[^\p{L}\p{N}\n]){0,12}?)` +
    String.raw`(?:${TASK_WORD} ?#?([A-Z]{0,3}-?\d+[a-z]?(?:[.-]\d+[a-z]?)*|(?<= )[A-Z](?=[:：]))|(${LETTERED_ID}))(?![a-z\d])(.*)`,
  "iu",
);
const SAYS_DONE = /[✅✔✓☑]|\[x\]|[([—–-] ?(?:[Dd]one|DONE|[Cc]omplete(?:d)?|COMPLETED?)[)\]*]*\s*$/u;
const STATUS = /^[\s*_>-]*status[*_ ]*:[*_ ]*(.+)/im;

interface TaskHeading {
  id: string;
  level: number;
  line: number;
  /** What stands before and after the id. */
  lead: string;
  rest: string;
}

interface Section extends ListItem {
  steps: Box[];
}

/** A plan whose tasks are sections, `### Task 3` or `### T003`, as superpowers writes them. Boxes are their steps. */
export const headedPlan: TaskSource = {
  matches(path, read): boolean {
    const text = MARKDOWN.test(path) ? textAt(read, path) : "";
    if (!text.split(/[\r\n]+/).some((line) => TASK_HEADING.test(line.replaceAll("\u00a0", " ")))) return false;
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
    const sections = readSections(readListText(text));
    const steps = task.own === null ? sections.flatMap((each) => each.steps) : (findAgain(sections, task)?.steps ?? []);
    const keyOf = idMaker();
    const boxes = steps.map((step) => ({
      key: keyOf(step.text),
      line: step.line,
      tick: !step.ticked && !step.optional,
    }));
    return boxMarks(task.path, text, boxes);
  },
};

export function taskHeadings({ lines, hidden, unclosed }: ListText): TaskHeading[] {
  const all = lines.flatMap((line, index) => {
    const [, marks, lead = "", number, lettered, rest = ""] = TASK_HEADING.exec(line) ?? [];
    return marks ? { id: number ?? lettered ?? "", level: marks.length, line: index + 1, lead, rest } : [];
  });
  const shown = all.filter(({ line }) => !hidden[line - 1]);
  const ids = new Set(shown.map(({ id }) => id));
  const found: TaskHeading[] = [];
  for (const heading of all) {
    // The very next number is no example: a stray fence hides it.
    const last = found.at(-1);
    const isNext = last?.level === heading.level && Number(heading.id) === Number(last.id) + 1 && !ids.has(heading.id);
    if (!hidden[heading.line - 1] || isNext || heading.line > (unclosed ?? lines.length)) found.push(heading);
  }
  return found;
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
  const saysDone = SAYS_DONE.test(task.lead + task.rest) || isDoneStatus(STATUS.exec(text)?.[1] ?? "");
  const title =
    task.rest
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
