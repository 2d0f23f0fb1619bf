import type { ListText } from "./list-items.ts";
import { LETTERED_ID } from "./task-text.ts";

const TASK_WORD = "(?:Task|Tarea|Tarefa|Tâche|Aufgabe|Задача|任务|任務|タスク|작업|태스크)";
export const TASK_HEADING = new RegExp(
  String.raw`^ {0,3}(#{1,6})[ \t]+((?:\[.?\]\s|[^\p{L}\p{N}\n]){0,12}?)` +
    String.raw`(?:${TASK_WORD} ?#?([A-Z]{0,3}-?\d+[a-z]?(?:[.-]\d+[a-z]?)*|(?<= )[A-Z](?=[:：]))|(${LETTERED_ID}))(?![a-z\d])(.*)`,
  "iu",
);
// `**Task 3: Rows**`, `###Task 3: Rows`, or a heading that is indented as code.
const LIKE_A_HEADING = new RegExp(String.raw`^(?:\s*#{1,6} *|\*\*)${TASK_WORD} ?(\d+) ?[:：]`, "iu");

export interface TaskHeading {
  id: string;
  level: number;
  line: number;
  /** What stands before and after the id. */
  lead: string;
  rest: string;
}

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

/** The lines that start a task to the eye, but not to Markdown, and whose number no heading has. */
export function falseHeadings(list: ListText): { id: string; line: number }[] {
  const ids = new Set(taskHeadings(list).map(({ id }) => id));
  return list.lines.flatMap((line, index) => {
    const id = list.hidden[index] ? undefined : LIKE_A_HEADING.exec(line)?.[1];
    return id && !ids.has(id) ? { id, line: index + 1 } : [];
  });
}
