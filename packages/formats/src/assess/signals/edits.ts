import type { Age } from "../age.ts";
import { type Clue, count, FAIR, WEAK } from "../signal.ts";

const KEPT_UP_FROM = 4;

/** A write-up is written once. What people come back to is in use. */
export function edits(age: Age | null): Clue | null {
  const signal = "edits";
  if (!age) return null;
  if (age.edits === 0)
    return { signal, says: "report", weight: WEAK, detail: "Nobody has edited it since it was written." };
  const detail = `It was edited in ${count(age.edits, "later commit")}.`;
  return age.edits >= KEPT_UP_FROM
    ? { signal, says: "reference", weight: FAIR, detail }
    : { signal, says: "nothing", weight: WEAK, detail };
}
