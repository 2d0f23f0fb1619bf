import { matchTaskIds } from "@squad/formats/internal";
import type { TeamReader } from "@squad/registry";
import { TeamError } from "../team-error.ts";

const MOST_NAMED = 5;

/** The one task that a short id stands for, or null if there is none. */
export function onlyMatch(written: string, matches: string[]): string | null {
  if (matches.length < 2) return matches[0] ?? null;
  const more = matches.length > MOST_NAMED ? ` and ${matches.length - MOST_NAMED} more` : "";
  const named = matches.slice(0, MOST_NAMED).join(", ") + more;
  throw new TeamError("no-such-task", `${written} could be ${named}. Give the whole id.`);
}

/** The whole id of the stored task that a person means. An id that no task has is given back as it is. */
export async function wholeId(reader: TeamReader, written: string): Promise<string> {
  const [exact] = await reader.tasks({ ids: [written] });
  if (exact && exact.status !== "tombstone") return written;
  const ids = (await reader.tasks()).flatMap(({ id, status }) => (status === "tombstone" ? [] : id));
  return onlyMatch(written, matchTaskIds(written, ids)) ?? written;
}
