import { join } from "node:path";
import { allSharedFolders, makeIgnoredFolder } from "@squad/git";
import { isGitMissing } from "@squad/git/internal";
import { parseDuration } from "@squad/hygiene";
import { missingInstallHint } from "@squad/run/internal";
import { RunError, type RunPlaces, type RunResult, type Runs } from "@squad/team";
import type { RemoteRunOptions } from "@squad/team/internal";
import { takeLock } from "@squad/undo";
import type { Context } from "../context.ts";
import { commitDrafts, uncommittedDrafts } from "../draft/uncommitted-drafts.ts";
import { parseBudget } from "./budget.ts";
import type { ProjectRunOptions } from "./part.ts";
import { toRemember, withRemembered } from "./remembered.ts";
import { warnOfUncommitted } from "./uncommitted-specs.ts";
import { chooseWorkers, doesTasksHere } from "./workers.ts";
import { worktreesFolderOf } from "./worktrees-folder.ts";

/** Long enough for another run to start, which may first tidy up after a kill. */
const LOCK_PATIENCE_MS = 120_000;
const ATTENDED_WAIT = "6h";
const AHEAD = 3;

export async function runInProject(
  context: Context,
  { runs, runsFolder }: { runs(): Promise<Runs>; runsFolder: string },
  targets: string[],
  given: ProjectRunOptions,
): Promise<RunResult> {
  const { layout, onWarning } = context;
  const project = context.project();
  refuseRivals(given);
  const timeout = given.timeout === undefined ? undefined : parseDuration(given.timeout);
  const [repository, configured] = await Promise.all([context.repository(), project.configSection("team")]);
  if (!repository) {
    const cause = (await isGitMissing(layout.root))
      ? "it is not on the PATH. Install it."
      : `${layout.root} is in no repository. Run git init, and commit.`;
    throw new RunError("no-repository", `A run needs git, and ${cause}`);
  }
  const resumed = given.resume ? await (await runs()).toResume(targets) : null;
  const options = resumed ? withRemembered(given, resumed.state.remembered) : given;
  if (options.agents?.length && !doesTasksHere(options)) {
    const fix = "Add --with or --exec, or give the names to: squad worker --agents";
    throw new RunError("bad-run-option", `With --remote alone, no agent works on this machine. ${fix}`);
  }
  const { install = configured.install, setup = configured.setup, verify = configured.verify } = options;
  const { review = configured.review, wait = options.attended ? ATTENDED_WAIT : 0 } = options;
  const budget = options.budget === undefined ? undefined : parseBudget(options.budget);
  const staffing = await chooseWorkers(context, { ...options, review, verify }, budget);
  const signal = options.signal ?? context.signal;
  const worktrees = await worktreesFolderOf(context);
  const places: RunPlaces = {
    repository,
    runsFolder,
    otherRunsFolders: allSharedFolders(repository).map((folder) => join(folder, "runs")),
    worktreesFolder: worktrees ?? join(layout.state, "worktrees"),
    usesStateFolder: !worktrees,
    takeLock: () => takeStartLock(join(runsFolder, ".lock"), signal),
    startFrom: (head, planned) => commitDrafts(context, repository, head, planned),
    mergeDecisions: (folder) => mergeDecisions(context, folder),
  };
  const named = resumed?.state.targets ?? targets;
  const draft = await uncommittedDrafts(context, repository, named);
  const [team, uncommitted] = await Promise.all([project.team(), warnOfUncommitted(repository, named, draft)]);
  const workers =
    options.remote === undefined
      ? undefined
      : await (await import("../remote/remote-workers.ts")).remoteWorkersOf(context, repository, options.remote);
  const how: RemoteRunOptions = {
    ...{ ...options, ...staffing, install, setup, verify, timeout, budget, signal, onWarning },
    review: staffing.review,
    remote: workers && { workers, hasOwnAgents: doesTasksHere(options) },
    installInputs: options.installInputs ?? configured.installInputs,
    batch: options.batch ?? configured.batch,
    // A command line may act outside its folder, which a later failure could not take back.
    ahead: options.ahead ?? configured.ahead ?? (options.exec === undefined ? AHEAD : 0),
    wait: /^0+[a-z]*$/.test(String(wait)) ? 0 : parseDuration(wait),
    remembered: toRemember(options),
    checkAgents(agents): void {
      staffing.checkAgents?.(agents);
      const hint = install || setup ? null : missingInstallHint(layout.root);
      for (const warning of [hint, uncommitted]) if (warning) onWarning?.(warning);
    },
  };
  const result = await team.run(places, targets, how).finally(workers?.close);
  return draft.length > 0 ? { ...result, draft } : result;
}

function refuseRivals({ exec, with: program, review, reviewExec }: ProjectRunOptions): void {
  if (exec !== undefined && program !== undefined)
    throw new RunError("bad-run-option", "Give --with or --exec, not both.");
  if (review !== undefined && reviewExec !== undefined)
    throw new RunError("bad-run-option", "Give --review or --review-exec, not both.");
}

async function takeStartLock(folder: string, stop: AbortSignal | undefined): Promise<() => void> {
  const patience = AbortSignal.timeout(LOCK_PATIENCE_MS);
  // A run that is stopped before it starts still gives its result, if it need not wait.
  const signal = stop && !stop.aborted ? AbortSignal.any([patience, stop]) : patience;
  try {
    return await takeLock(folder, { signal });
  } catch (error) {
    if (error !== signal.reason) throw error;
    throw new RunError("run-in-progress", "Another run of this project is starting. To follow it: squad team watch");
  }
}

async function mergeDecisions(context: Context, root: string): Promise<void> {
  const project = context.project();
  const { openDecisionLog } = await import("@squad/decisions");
  const scrub = project.hasConfig() ? (await project.config()).hooks.piiScrubbing : true;
  makeIgnoredFolder(context.layout.state);
  const { skipped } = await openDecisionLog({ root, stateFolder: context.layout.state, scrub }).mergeInbox();
  for (const { file, reason } of skipped) context.onWarning?.(`${file} is not added to the decisions: ${reason}.`);
}
