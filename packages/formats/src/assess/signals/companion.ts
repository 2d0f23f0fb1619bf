import { folderOf } from "@squad/paths";
import { wordsOf } from "../kind.ts";
import { type Clue, FAIR } from "../signal.ts";

const AROUND_THE_TOPIC =
  /^(\d+ )*((feat|fix|refactor|chore) )?|( (design|spec|plan|implementation|impl|requirements|brainstorm|tasks))+$/g;

/** A design and its plan share a topic and a month: `2026-03-01-export-design.md`, `2026-03-02-export.md`. */
export function topicOf(path: string): string | null {
  const words = wordsOf(path);
  const month = /^20\d\d \d\d/.exec(words)?.[0];
  return month ? `${folderOf(folderOf(path))} ${month} ${words.replace(AROUND_THE_TOPIC, "")}` : null;
}

export function isDesign(path: string): boolean {
  return /(^|\/)(specs|brainstorms)\/[^/]+$|[-_](design|requirements|brainstorm|spec)\.\w+$/i.test(path);
}

/** A design goes the way of the plan that carries it out. */
export function companion(plan: string, isDone: boolean): Clue {
  return isDone
    ? { signal: "companion", says: "done", weight: FAIR, detail: `Its plan, ${plan}, is done.` }
    : { signal: "companion", says: "live", weight: FAIR, detail: `Its plan, ${plan}, is under way.` };
}
