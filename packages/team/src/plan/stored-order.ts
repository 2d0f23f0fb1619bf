import { groupBy, type SourceTask } from "@squad/formats/internal";
import type { Dependency, TaskRecord } from "@squad/registry";
import { isListTask } from "../files/project-files.ts";
import { newTask } from "../tasks/task.ts";

/** The most edges that are stored between two parallel phases. */
const MOST_EDGES = 2500;

export interface StoredOrder {
  edges: Dependency[];
  /** Each lists a large phase, so that a task of the next one needs one edge and not one for each task. */
  epics: TaskRecord[];
}

/** What the store needs to know the order of tasks from files. `records` are the stored tasks, these among them. */
export function storedOrder(
  tasks: readonly SourceTask[],
  records: ReadonlyMap<string, TaskRecord>,
  now: number,
): StoredOrder {
  const order: StoredOrder = { edges: [], epics: [] };
  const stored = new Set(tasks.map(({ id }) => id));
  const link = (task: string, others: readonly string[]): void => {
    for (const on of others) order.edges.push({ task, on, type: "blocks" });
  };
  for (const [after, waiting] of groupBy(tasks, (task) => task.after)) {
    const first = waiting[0] as SourceTask;
    const { spec } = first;
    const isLarge = Math.min(after.length, waiting.length) > 1 && after.length * waiting.length > MOST_EDGES;
    if (!isLarge || ![...after, ...waiting.map(({ id }) => id)].every((id) => isListTask({ id, spec }))) {
      for (const { id } of waiting) link(id, after);
    } else if (after.some((id) => stored.has(id))) {
      // An epic with no stored task would hold the next phase up for ever.
      const own = first.id.slice(spec.length + 1);
      const id = `${spec}#before-${own}-phase`;
      const epic = newTask(id, `The tasks before ${own}`, records.get(first.id)?.position ?? 0, now);
      order.epics.push({ ...epic, type: "epic", spec });
      link(id, after);
      for (const task of waiting) link(task.id, [id]);
    }
  }
  return order;
}
