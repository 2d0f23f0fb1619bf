import { type Clue, FAIR, STRONG, type Subject } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

/** Squad's own tasks, which a run closes as it merges them, and those of beads. */
export function tasks({ specs }: Subject, { tasksOf }: Surroundings): Clue | null {
  const signal = "tasks";
  if (specs.every(({ path }) => tasksOf(path).length === 0)) return null;
  const linked = specs.flatMap(({ path }) => tasksOf(path));
  const open = linked.find((task) => task.open);
  if (open) return { signal, says: "live", weight: STRONG, detail: `The open task ${open.task} names it.` };
  const closed = [...new Set(linked.filter(({ isFor }) => isFor).map(({ task }) => task))];
  if (closed.length === 0) return null;
  const detail =
    closed.length === 1 ? `Its task ${closed[0]} is closed.` : `Its ${closed.length} tasks are all closed.`;
  return { signal, says: "done", weight: FAIR, detail };
}
