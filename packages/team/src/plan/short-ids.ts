import { TeamError } from "../team-error.ts";

const MOST_NAMED = 5;

/** The one task that a short id stands for, or null if there is none. */
export function onlyMatch(written: string, matches: string[]): string | null {
  if (matches.length < 2) return matches[0] ?? null;
  const more = matches.length > MOST_NAMED ? ` and ${matches.length - MOST_NAMED} more` : "";
  const named = matches.slice(0, MOST_NAMED).join(", ") + more;
  throw new TeamError("no-such-task", `${written} could be ${named}. Give the whole id.`);
}
