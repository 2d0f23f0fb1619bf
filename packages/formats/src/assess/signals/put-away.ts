import type { Layout } from "../../conventions/convention.ts";
import { isPutAway } from "../../conventions/known.ts";
import { type Clue, patternPath, STRONG, type Subject } from "../signal.ts";

export function putAway(subject: Subject, { conventions }: Layout): Clue | null {
  if (isPutAway(patternPath(subject), conventions)) return because("It lies in a folder of finished work.");
  const isStamped = subject.specs.length > 0 && subject.specs.every(({ outline }) => outline.archived);
  return isStamped ? because("Its front matter says that it is archived.") : null;
}

function because(detail: string): Clue {
  return { signal: "put-away", says: "archived", weight: STRONG, detail };
}
