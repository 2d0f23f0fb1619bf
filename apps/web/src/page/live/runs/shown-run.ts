import type { RunState, RunStatus, TaskProgress } from "@squad/run";
import { hrefTo } from "../../address.ts";
import { type Labels, labelsFor } from "../../runs/labels.ts";
import type { Runs } from "../use-runs.ts";

export interface ShownRun {
  run: RunState;
  status: RunStatus;
  /** A process has it. */
  isLive: boolean;
  labels: Labels;
  /** With no process, nothing is at work, whatever the log said last. */
  stateOf(task: TaskProgress): TaskProgress["state"] | "interrupted";
  hrefOf(task: { id: string }, tab?: string): string;
}

const labelsByPlan = new WeakMap<string[], Labels>();

/** The run of that name, or else the newest that is under way, or else the newest. */
export function shownRun({ list, states }: Runs, name: string | undefined): ShownRun | null {
  const listed = name
    ? list?.find((each) => each.name === name)
    : (list?.find(({ status }) => isLive(status)) ?? list?.[0]);
  const run = listed && states.get(listed.name);
  if (!run) return null;
  const labels = labelsByPlan.get(run.ids) ?? labelsFor(run.ids);
  labelsByPlan.set(run.ids, labels);
  const { status } = listed;
  return {
    run,
    status,
    isLive: isLive(status),
    labels,
    stateOf: ({ state }) => (!isLive(status) && (state === "working" || state === "verifying") ? "interrupted" : state),
    hrefOf: ({ id }, tab) => hrefTo("task", { run: run.name, task: id, tab }),
  };
}

export function isLive(status: RunStatus): boolean {
  return status === "running" || status === "paused";
}
