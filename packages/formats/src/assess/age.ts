import type { Subject } from "./signal.ts";
import type { Surroundings } from "./surroundings.ts";

export const DAY = 86_400_000;

export interface Age {
  /** The commit that added its first file. */
  created: number;
  /** How many commits edited it after that. A pure move is no edit. */
  edits: number;
  /** From its last edit to the project's newest commit. The clock plays no part, so every clone agrees. */
  idleDays: number;
}

/** Null for what git cannot vouch for. */
export function ageOf({ specs }: Subject, { commits, isUncommitted }: Surroundings): Age | null {
  if (!commits) return null;
  let created = 0;
  let last = Number.POSITIVE_INFINITY;
  const edits = new Set<number>();
  for (const { path } of specs) {
    const file = commits.files.get(path);
    if (!file || file.created === null || isUncommitted(path)) return null;
    created = Math.max(created, file.created);
    last = Math.min(last, file.edits[0] ?? file.created);
    for (const edit of file.edits) edits.add(edit);
  }
  const idle = (commits.times[0] ?? 0) - (commits.times[last] ?? 0);
  return { created, edits: edits.size, idleDays: Math.max(0, Math.floor(idle / DAY)) };
}
