import type { Team } from "../data.ts";
import type { Tone } from "../parts/layout.tsx";
import { shortener } from "../words.ts";

export interface ShownTask {
  id: string;
  /** The id, shortened. */
  label: string;
  title: string;
  status: string;
  tone: Tone;
  agent: string | null;
  /** Why a run did not merge it, and the branch that keeps its work. */
  reason: string | null;
  branch: string | null;
}

export type TaskLookup = (id: string) => ShownTask;

const TONES = new Map<string, Tone>([
  ["closed", "good"],
  ["merged", "good"],
  ["in progress", "info"],
  ["blocked", "caution"],
  ["failed", "bad"],
]);

/** Joins what the plan, the tasks and the run say of each task. */
export function taskLookup({ tasks, waves, run }: Team): TaskLookup {
  const byId = <Item extends { id: string }>(items: Item[]): Map<string, Item> =>
    new Map(items.map((item) => [item.id, item]));
  const [stored, planned, ran] = [byId(tasks), byId(waves.flat()), byId(run?.tasks ?? [])];
  const shorten = shortener([...stored.keys()]);
  return (id) => {
    const task = stored.get(id);
    const own = task?.status.replace("_", " ") ?? "deleted";
    // What was done to a task after the run outranks the run's word.
    const outcome = own === "open" || ran.get(id)?.status === "merged" ? ran.get(id) : undefined;
    const status = outcome?.status ?? own;
    return {
      id,
      label: shorten(id),
      title: task?.title ?? "",
      status,
      tone: TONES.get(status) ?? "quiet",
      agent: task?.agent ?? planned.get(id)?.agent ?? null,
      reason: outcome?.reason ?? null,
      branch: outcome?.branch ?? null,
    };
  };
}
