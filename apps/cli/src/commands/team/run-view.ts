import type { RunStages, RunSummary } from "@squad/team";
import { shortener } from "@squad/words";
import type { Block } from "../../output/blocks.ts";
import { toned } from "./words.ts";

const MOST_SHOWN = 20;

/** A run's branch, how many of its tasks have each status, and those that failed. */
export function runView(run: RunSummary | null): Block[] {
  if (!run) return [];
  const counts = new Map<string, number>();
  for (const { status } of run.tasks) counts.set(status, (counts.get(status) ?? 0) + 1);
  const tally = Array.from(counts, ([status, count]) => `${count} ${status}`).join(", ") || "starting";
  const short = shortener(run.tasks.map(({ id }) => id));
  const failed = run.tasks.filter(({ status }) => status === "failed");
  return [
    `Run ${run.branch}${run.ended ? " (ended)" : ""}: ${tally}`,
    { rows: failed.map(({ id, status, reason }) => [short(id), toned(status), reason?.split("\n")[0] ?? ""]) },
  ];
}

/** "3 merged, 2 working". */
export function tallyOf(tasks: readonly { state: string }[]): string {
  const counts = new Map<string, number>();
  for (const { state } of tasks) counts.set(state, (counts.get(state) ?? 0) + 1);
  return Array.from(counts, ([state, count]) => `${count} ${state}`).join(", ");
}

/** A run's tally, and each task that has begun and not merged. */
export function stagesView({ branch, state, tasks }: RunStages, reasons: RunSummary["tasks"] = []): Block[] {
  const short = shortener(tasks.map(({ id }) => id));
  const reasonOf = new Map(reasons.map(({ id, reason }) => [id, reason?.split("\n")[0]]));
  const begun = tasks.filter((task) => task.state !== "waiting" && task.state !== "merged");
  const rows = begun.slice(0, MOST_SHOWN).map(({ id, state: stage, agent, attempt }) => {
    const remark = (stage === "failed" && reasonOf.get(id)) || (attempt > 1 ? `attempt ${attempt}` : "");
    return [short(id), toned(stage), agent ?? "", remark];
  });
  const more = begun.length > MOST_SHOWN ? [`and ${begun.length - MOST_SHOWN} more`] : [];
  return [`Run ${branch}${state === "running" ? "" : ` (${state})`}: ${tallyOf(tasks)}`, { rows }, ...more];
}
