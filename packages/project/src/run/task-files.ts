import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@squad/errors";
import { openBranches, type Repository } from "@squad/git";
import { GitRemote, mergeBase } from "@squad/git/internal";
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

/** Fetches the commit, if this clone lacks it. No ref moves. */
async function isAtHand(repository: Repository, remote: string, commit: string): Promise<boolean> {
  const branches = await openBranches(repository);
  if (await branches.isAncestor(commit, commit)) return true;
  await (await GitRemote.open(repository, remote))?.fetch([commit]).catch(() => {});
  return branches.isAncestor(commit, commit);
}

export async function diffOf(context: Context, { state, task }: RunTaskView, runsFolder: string): Promise<string> {
  const repository = await context.repository();
  const soFar = repository && (await readWorkingDiff(repository, join(runsFolder, state.name), task.id));
  if (soFar !== null) return mask(soFar);
  const { remote } = state.remembered;
  if (repository && typeof remote === "string" && task.state === "working") {
    const { fetchWorkSoFar } = await import("@squad/remote/internal");
    const where = { store: await context.teamStore(), repository, remote, run: state.name, task: task.id };
    const work = await fetchWorkSoFar(where).catch((error: unknown) =>
      context.onWarning?.(`The worker's newest changes cannot be fetched. ${mask(messageOf(error))}`),
    );
    if (work) return mask(await readDiff(repository, work.base, work.commit));
  }
  // A worker on another machine sends its work so far to the task's branch.
  const sent =
    repository && task.state === "working" && (await (await openBranches(repository)).tipOf(branchOfTask(state, task)));
  if (repository && sent)
    return mask(await readDiff(repository, (await mergeBase(repository, state.tip, sent)) ?? sent, sent));
  const { base, commit } = task.work ?? { base: `${task.commit}^`, commit: task.commit };
  if (!repository || !commit) return "";
  if (typeof remote === "string" && !(await isAtHand(repository, remote, commit))) {
    const fix = "Ask on the run's machine.";
    throw new ProjectError("commit-elsewhere", `The work of ${task.id} cannot be fetched from ${remote}. ${fix}`);
  }
  return mask(await readDiff(repository, base, commit));
}
