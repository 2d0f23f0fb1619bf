import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { type RunLogEvent, type RunState, type TaskProgress, taskOf, whyUnmerged } from "@squad/run";
import { branchOfTask } from "@squad/run/internal";
import type { RunEvent, RunPlaces, TaskOutcome, TaskStage } from "./run-options.ts";

/** How a task stands, if the run ends now. */
export function endingOf(
  run: RunState,
  task: TaskProgress,
): Pick<TaskOutcome, "status" | "reason" | "cause" | "branch"> {
  const { cause = null, reason = null } = whyUnmerged(run, task) ?? {};
  const hasFailed = task.state === "failed" || wasCutShort(run, task);
  const status = task.state === "merged" ? "merged" : hasFailed ? "failed" : "blocked";
  return { status, reason, cause, branch: task.holdsWork ? branchOfTask(run, task) : null };
}

/** It had begun when the whole run was stopped. */
function wasCutShort(run: RunState, task: TaskProgress): boolean {
  return task.attempt > 0 && task.state !== "stopped" && whyUnmerged(run, task)?.cause === "stopped";
}

export function outcomeOf(places: RunPlaces, run: RunState, task: TaskProgress): TaskOutcome {
  const { id, title, agent, commit, drift, question, summary, ignored, usage } = task;
  const file = join(places.runsFolder, run.name, `${task.key}.log`);
  const log = existsSync(file) ? relative(places.repository.folder, file) : null;
  const notes = [...(task.state === "merged" && task.remark ? [task.remark] : []), ...task.notes];
  return { id, title, agent, ...endingOf(run, task), commit, drift, log, question, summary, ignored, usage, notes };
}

/** What `RunOptions.onEvent` is told of an event in the log. */
export function runEventsOf(places: RunPlaces, event: RunLogEvent, run: RunState, before: RunState): RunEvent[] {
  if (event.type === "started") {
    const merged = run.tasks.filter(({ state }) => state === "merged").length;
    const agents = run.agents.map(({ name }) => name);
    return [{ type: "started", branch: run.branch, agents, total: run.tasks.length, merged }];
  }
  if (event.type === "ended") {
    const cutShort = run.tasks.filter((task) => wasCutShort(run, task));
    return cutShort.map((task) => ({ type: "ended", outcome: outcomeOf(places, run, task) }));
  }
  return run.tasks.flatMap((task, index): RunEvent | [] => {
    const was = task === before.tasks[index] ? task : taskOf(before, task.id);
    if (!was || (was.state === task.state && was.preparing === task.preparing)) return [];
    if (["merged", "failed", "stopped"].includes(task.state))
      return { type: "ended", outcome: outcomeOf(places, run, task) };
    const stage = stageOf(task);
    const reason = stage === "sent-back" && task.steps.at(-1)?.setback?.reason;
    const { id, title, agent, attempt } = task;
    return stage && agent ? { type: "stage", task: id, title, agent, stage, attempt, ...(reason && { reason }) } : [];
  });
}

function stageOf({ state, preparing }: TaskProgress): TaskStage | null {
  if (state === "working") return preparing ? "preparing" : "working";
  return state === "queued" || state === "verifying" || state === "sent-back" ? state : null;
}
