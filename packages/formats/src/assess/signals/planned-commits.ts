import { memoize } from "../../collections.ts";
import type { Age } from "../age.ts";
import { messageKey } from "../commit-messages.ts";
import { type Clue, count, FAIR, STRONG, type Subject } from "../signal.ts";
import type { Commits } from "../surroundings.ts";

// Some steps are merged, and some messages reworded.
const SHARE = 0.6;
const MOVED_ON_AFTER_DAYS = 7;

/** Makes the signal for a plan that spells out its commits: were they made? */
export function plannedCommits({ subjects }: Commits): (subject: Subject, age: Age) => Clue | null {
  const newest = memoize(() => new Map(subjects.map((each, commit) => [messageKey(each), commit] as const).reverse()));
  return ({ specs }, { created, idleDays }) => {
    if (!specs.some(({ outline }) => outline.messages)) return null;
    const planned = specs.flatMap(({ outline }) => outline.messages ?? []);
    const isMade = (message = ""): boolean => (newest(null).get(message) ?? Number.POSITIVE_INFINITY) <= created;
    const made = planned.filter(isMade).length;
    if (made === 0) return null;
    // The last step is often a commit for whatever a final check turns up, and is never made.
    const reachedEnd = isMade(planned.at(-1)) || (idleDays >= MOVED_ON_AFTER_DAYS && isMade(planned.at(-2)));
    const isDone = reachedEnd && made >= planned.length * SHARE;
    return {
      signal: "planned-commits",
      says: isDone ? "done" : idleDays < MOVED_ON_AFTER_DAYS && !reachedEnd ? "live" : "nothing",
      weight: isDone && made > 1 ? STRONG : FAIR,
      detail: `Git has ${made} of the ${count(planned.length, "commit")} that it plans.`,
    };
  };
}
