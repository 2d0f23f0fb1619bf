import { some } from "@squad/words";
import type { Cause } from "./events.ts";
import { type RunState, type RunStatus, type TaskProgress, taskOf } from "./state.ts";

const MOST_NAMED = 5;

const RUN_STOPPED = "The run was stopped.";

/** `isAlive` says whether a process has the run, which the log cannot. */
export function statusOfRun(run: RunState, isAlive: boolean): RunStatus {
  if (run.endedAt !== null) return "ended";
  if (!isAlive) return "interrupted";
  return run.paused ? "paused" : "running";
}

/** The tasks that are queued or being verified, in their order. */
export function queueOf(run: RunState): TaskProgress[] {
  return run.tasks
    .filter(({ state }) => state === "queued" || state === "verifying")
    .sort((a, b) => a.deliveredSeq - b.deliveredSeq);
}

/** The tasks that get no further without a person: questions, reviews and failures. */
export function needsPerson(run: RunState): TaskProgress[] {
  return run.tasks.filter(
    ({ state, reviewer }) => state === "asking" || state === "failed" || (state === "review" && reviewer === null),
  );
}

export function isOverBudget({ rules: { budget }, usage }: RunState): boolean {
  if (!budget || !usage) return false;
  return "usd" in budget ? (usage.costUsd ?? 0) >= budget.usd : usage.inputTokens + usage.outputTokens >= budget.tokens;
}

/** The programs that have worked and give no cost, so that the run's cost leaves them out. */
export function uncostedPrograms({ spenders }: RunState): string[] {
  return [...new Set(spenders.flatMap(({ name, program, usage }) => (usage.costUsd === null ? program || name : [])))];
}

/** Why a task has not merged, if the run ends now. Null for one that has. */
export function whyUnmerged(run: RunState, task: TaskProgress): { cause: Cause; reason: string } | null {
  const { state, hold, question } = task;
  if (state === "merged") return null;
  const setback = task.steps.at(-1)?.setback;
  if (setback && (state === "failed" || state === "stopped")) return { cause: setback.cause, reason: setback.reason };
  if (state === "asking") return { cause: "question", reason: `It asks: ${question}` };
  if (hold) return { cause: "waiting", reason: hold };
  if (state === "review" && task.reviewer === null) return { cause: "review", reason: "It waits for your review." };
  const needs = new Set([...task.dependsOn, ...task.builtOn]);
  const waits = [...needs].filter((id) => (taskOf(run, id)?.state ?? "merged") !== "merged");
  if (waits.length > 0) return { cause: "waiting", reason: `It waits for ${someOf(waits)}.` };
  if (run.stopping || run.interrupted) return { cause: "stopped", reason: RUN_STOPPED };
  if (task.held) return { cause: "waiting", reason: "Verify fails until the later tasks of its group are done." };
  if (isOverBudget(run)) return { cause: "budget", reason: "The budget is spent." };
  if (run.halted && task.attempt === 0) return { cause: "waiting", reason: run.halted };
  const limit = run.limits.find(({ until }) => until !== null);
  if (limit?.until) {
    const reason = `A usage limit was reached${limit.program ? ` for ${limit.program}` : ""}.`;
    return { cause: "limit", reason: `${reason} The next try is due at ${new Date(limit.until).toISOString()}.` };
  }
  return { cause: "waiting", reason: run.paused ? "The run is paused." : "No agent is free for it." };
}

export function someOf(names: readonly string[]): string {
  return some(names, MOST_NAMED);
}
