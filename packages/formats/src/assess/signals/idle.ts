import type { Age } from "../age.ts";
import { type Clue, count, WEAK } from "../signal.ts";

const SETTLED_DAYS = 7;

/** Idleness closes nothing by itself. It only backs up other signs. */
export function idle(age: Age | null): Clue | null {
  if (!age) return null;
  const detail = `Its last edit was ${count(age.idleDays, "day")} before the project's newest commit.`;
  return { signal: "idle", says: age.idleDays >= SETTLED_DAYS ? "done" : "nothing", weight: WEAK, detail };
}
