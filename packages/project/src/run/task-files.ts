import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openBranches } from "@squad/git";
import { mergeBase } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import { branchOfTask, readDiff, readWorkingDiff } from "@squad/run/internal";
import type { RunTaskView } from "@squad/team";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";
import type { RunTaskFiles } from "./part.ts";

const mask = (text: string): string => createMasker({ environment: process.env }).mask(text);

export function withFiles(view: RunTaskView, runsFolder: string): RunTaskFiles {
  const stem = join(runsFolder, view.state.name, view.task.key);
  const prompt = existsSync(`${stem}.prompt.md`) ? mask(readFileSync(`${stem}.prompt.md`, "utf8")) : null;
  return { ...view, prompt, logFile: `${stem}.log` };
}

export async function diffOf(context: Context, { state, task }: RunTaskView, runsFolder: string): Promise<string> {
  const repository = await context.repository();
  const soFar = repository && (await readWorkingDiff(repository, join(runsFolder, state.name), task.id));
  if (soFar !== null) return mask(soFar);
  // A worker on another machine sends its work so far to the task's branch.
  const sent =
    repository && task.state === "working" && (await (await openBranches(repository)).tipOf(branchOfTask(state, task)));
  if (repository && sent)
    return mask(await readDiff(repository, (await mergeBase(repository, state.tip, sent)) ?? sent, sent));
  const { base, commit } = task.work ?? { base: `${task.commit}^`, commit: task.commit };
  if (!repository || !commit) return "";
  if (state.remembered.remote && !(await (await openBranches(repository)).isAncestor(commit, commit))) {
    const fix = `Ask on the run's machine, or first run: git fetch ${state.remembered.remote} ${commit}`;
    throw new ProjectError("commit-elsewhere", `This clone does not have the work of ${task.id}. ${fix}`);
  }
  return mask(await readDiff(repository, base, commit));
}
