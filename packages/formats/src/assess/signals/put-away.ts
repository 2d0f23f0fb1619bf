import { isPutAway } from "../../conventions/known.ts";
import { type Clue, type Layout, patternPath, STRONG, type Subject } from "../signal.ts";

export function putAway(subject: Subject, { conventions }: Layout): Clue | null {
  const clue = { signal: "put-away", says: "archived", weight: STRONG } as const;
  if (isPutAway(patternPath(subject), conventions)) return { ...clue, detail: "It lies in a folder of finished work." };
  const isStamped = subject.specs.length > 0 && subject.specs.every(({ outline }) => outline.archived);
  return isStamped ? { ...clue, detail: "Its front matter says that it is archived." } : null;
}
