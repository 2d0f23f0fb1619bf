import { restoreMarks } from "@squad/formats/internal";
import type { AttemptTools } from "@squad/run/internal";

/** Takes back a worker's edits to its own task's box or status, which the queue makes. */
export function ownBoxOf(task: { id: string; title: string }): AttemptTools["ownBox"] {
  return (before, after) => restoreMarks(task, before, after);
}
