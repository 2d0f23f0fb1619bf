import { labelsFor } from "../../runs/labels.ts";
import type { Team } from "../data.ts";

type Outcome = NonNullable<Team["outcome"]>["tasks"][number];

export interface ShownTask extends Outcome {
  /** The id, shortened, as it is in `reason` and `blocks` too. */
  label: string;
  title: string;
}

export type TaskLookup = (id: string) => ShownTask;

/** Joins what the store and the run say of each task. */
export function taskLookup({ tasks, outcome }: Team): TaskLookup {
  const stored = new Map(tasks.map((task) => [task.id, task]));
  const ran = new Map(outcome?.tasks.map((task) => [task.id, task]));
  const labels = labelsFor([...stored.keys()]);
  return (id) => {
    const task = stored.get(id);
    const { reason = null, blocks = [], ...rest } = ran.get(id) ?? {};
    return {
      ...{ id, state: task?.status ?? "deleted", agent: task?.agent ?? null, output: null, log: null, branch: null },
      ...rest,
      label: labels.of(id),
      title: task?.title ?? "",
      reason: reason && labels.within(reason),
      blocks: blocks.map(labels.of),
    };
  };
}
