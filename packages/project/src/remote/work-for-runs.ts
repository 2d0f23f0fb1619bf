import { hostname } from "node:os";
import { join } from "node:path";
import { parseDuration } from "@squad/hygiene";
import type { WorkerSummary } from "@squad/remote";
import { requirePostgres, serve } from "@squad/remote/internal";
import { missingInstallHint } from "@squad/run/internal";
import { commandWorker, RunError, type Worker } from "@squad/team";
import { checkAgentName, declares, ownBoxOf } from "@squad/team/internal";
import type { Context } from "../context.ts";
import { configuredProgramWorker, howToChooseProgram } from "../programs/worker.ts";
import { worktreesFolderOf } from "../run/worktrees-folder.ts";
import type { WorkForRunsOptions } from "./part.ts";

export async function workForRuns(context: Context, options: WorkForRunsOptions): Promise<WorkerSummary> {
  const { layout, onWarning } = context;
  const { remote = "origin", agents = [hostname().split(".")[0] as string], onEvent } = options;
  const idle = options.idle === undefined ? undefined : parseDuration(options.idle);
  for (const name of agents) checkAgentName(name);
  const [repository, configured] = await Promise.all([context.repository(), context.project().configSection("team")]);
  if (!repository)
    throw new RunError("no-repository", `${layout.root} is in no repository. Start a worker in a clone.`);
  const store = await context.teamStore();
  requirePostgres(store);
  const worker = await chooseWorker(context, options, agents);
  const { install, installInputs, setup } = configured;
  const hint = install || setup ? null : missingInstallHint(layout.root);
  if (hint) onWarning?.(hint);
  return serve({
    ...{ store, repository, remote, agents, worker, idle, install, installInputs, setup, onEvent, onWarning },
    ...{ declares, ownBoxOf },
    folder: join(await context.sharedFolder(), "workers"),
    worktreesFolder: await worktreesFolderOf(context),
    signal: options.signal ?? context.signal,
  });
}

async function chooseWorker(context: Context, options: WorkForRunsOptions, agents: readonly string[]): Promise<Worker> {
  const { exec, program, allowShell } = options;
  if (exec !== undefined && program !== undefined)
    throw new RunError("bad-run-option", "Give --with or --exec, not both.");
  if (exec !== undefined) return commandWorker(exec);
  const worker = await configuredProgramWorker(context, { program, allowShell });
  if (!worker) {
    throw new RunError(
      "no-worker",
      `Name a coding agent with --with, or its command with --exec.\n${howToChooseProgram()}`,
    );
  }
  worker.requirePrograms(agents);
  return worker;
}
