import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { openBranches, type Repository } from "@squad/git";
import { deleteMerged, gitVersionProblem, openSigner, readDiff } from "@squad/git/internal";
import { orphansEnded } from "@squad/processes";
import { AgentCheckout } from "./agent-worktree.ts";
import { Checkout } from "./checkout.ts";
import { CheckoutWatch } from "./checkout-watch.ts";
import type { WorkspaceContext } from "./context.ts";
import { removeIfEmpty } from "./disk.ts";
import { DisposableCheckout } from "./disposable-checkout.ts";
import { readIncluded } from "./included.ts";
import { defaultWorktreesFolder, folderName } from "./places.ts";
import { Queue } from "./queue-worktree.ts";
import { snapshotWork } from "./save-work.ts";
import type { CommandWatch, FirstReleaseRun, ScratchCheckout, Workspace, WorkspaceOptions } from "./workspace.ts";
import { signingFailed, WorkspaceError } from "./workspace-error.ts";
import { WorktreeRecord } from "./worktree-record.ts";

/** Writes nothing until a worktree is needed. */
export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const context = await openContext(options);
  const { branches, signer, warn } = context;
  const watch = new CheckoutWatch(context);
  const agents = new Map<string, AgentCheckout>();
  const scratches: DisposableCheckout[] = [];
  const busy = new Set<DisposableCheckout>();
  let queue: Queue | undefined;

  const closeLeft = async (left: Checkout[]): Promise<void> => {
    // A worktree that is only half made stops git from listing any, so those go first.
    for (const checkout of left.filter(({ holding }) => !holding)) await checkout.discard();
    for (const checkout of left.filter(({ holding }) => holding))
      await new AgentCheckout(context, watch, "left", checkout).close();
  };

  return {
    async openQueue({ branch, base, verifies }): Promise<Queue> {
      queue = new Queue(context, branch);
      await queue.open(base, verifies);
      return queue;
    },

    agent(name): AgentCheckout {
      const agent = agents.get(name) ?? new AgentCheckout(context, watch, `agent-${folderName(name)}`);
      agents.set(name, agent);
      return agent;
    },

    async deliver({ branch }, commit): Promise<string> {
      const signed = await signer.signHistory(commit, queue?.branch ?? null).catch(signingFailed);
      if (signed !== commit) await branches.move(branch, commit, signed);
      return signed;
    },

    async withScratch<T>(
      commit: string,
      use: (checkout: ScratchCheckout) => Promise<T>,
      commandWatch?: CommandWatch,
    ): Promise<T> {
      const scratch =
        scratches.find((each) => !busy.has(each)) ?? new DisposableCheckout(context, `scratch-${scratches.length + 1}`);
      if (!scratches.includes(scratch)) scratches.push(scratch);
      busy.add(scratch);
      try {
        const checkout = await scratch.take(commit);
        const place = checkout.commandPlace(commandWatch);
        const setupFailure = await checkout.preparation.prepare(place);
        return await use({ folder: place.folder, environment: place.environment, setupFailure });
      } finally {
        busy.delete(scratch);
      }
    },

    async retire(tasks, merge): Promise<void> {
      const names = tasks.map(({ branch }) => branch);
      const merged = await deleteMerged(branches, names, merge);
      for (const { id, branch } of tasks) {
        if (!merged.has(branch) && (await branches.tipOf(branch)))
          warn(`More was written for ${id} after it was merged. That is on the branch ${branch}.`);
      }
    },

    async recover(firstRelease): Promise<void> {
      await orphansEnded();
      if (firstRelease) await adopt(context, firstRelease);
      await closeLeft(WorktreeRecord.namesIn(options.runFolder).map((name) => Checkout.recall(context, name)));
      WorktreeRecord.tidy(options.runFolder);
    },

    async close(): Promise<boolean> {
      const closing = [...agents.values()].map((agent) => agent.close());
      const results = await Promise.allSettled([
        ...closing,
        ...scratches.map((each) => each.discard()),
        queue?.close(),
      ]);
      for (const result of results)
        if (result.status === "rejected") warn(`A worktree could not be removed: ${result.reason}`);
      WorktreeRecord.tidy(options.runFolder);
      if (!options.worktreesFolder) removeIfEmpty(defaultWorktreesFolder(options.repository));
      // A repository that has been moved took the records with it, and the next run there must still read them.
      const isInPlace = existsSync(join(options.repository.commonDir, "HEAD"));
      return isInPlace && WorktreeRecord.namesIn(options.runFolder).length === 0;
    },
  };
}

/** A task's changes with what its worker has written so far, for any process. Null if no worker has the task. */
export async function readWorkingDiff(repository: Repository, runFolder: string, task: string): Promise<string | null> {
  const name = WorktreeRecord.namesIn(runFolder).find((each) => {
    const { top, holding } = new WorktreeRecord(runFolder, each).read();
    return holding?.task.id === task && holding.saved === null && existsSync(top);
  });
  if (name === undefined) return null;
  const checkout = Checkout.recall(await openContext({ repository, run: basename(runFolder), runFolder }), name);
  const { holding } = checkout;
  return holding && readDiff(repository, holding.base, (await snapshotWork(checkout, holding)) ?? holding.start);
}

async function openContext(options: WorkspaceOptions): Promise<WorkspaceContext> {
  const { repository } = options;
  const opening = Promise.resolve(options.branches ?? openBranches(repository));
  const [problem, branches, signer] = await Promise.all([
    gitVersionProblem(repository.folder),
    opening,
    opening.then(openSigner),
  ]);
  if (problem) throw new WorkspaceError("git-too-old", problem);
  const checkout = resolve(repository.folder, repository.prefix.replace(/[^/]+/g, ".."));
  const warn = (message: string): void => options.onWarning?.(message);
  let included: Promise<string[]> | undefined;
  return {
    options,
    branches,
    signer,
    checkout,
    warn,
    included: () => (included ??= readIncluded(repository, checkout)),
  };
}

/** Gives the worktrees of a run of the first release the records that a run keeps today. */
async function adopt(context: WorkspaceContext, { branch, base, own, tasks }: FirstReleaseRun): Promise<void> {
  const { branches } = context;
  branches.unlock(branch);
  for (const top of own) await new Checkout(context, "first-release", top).discard();
  for (const { task, worktree, state } of tasks) {
    const checkout = new Checkout(context, `first-release-${folderName(task.id)}`, worktree);
    if (checkout.record.exists) continue;
    const start = (await branches.tipOf(task.branch)) ?? base;
    const holding = { task: { ...task, files: [...task.files] }, base, start, continues: true };
    const holdsWork = state === "working" && existsSync(worktree);
    checkout.hold(holdsWork ? { ...holding, conflicts: [], unmarked: [], saved: null } : null);
  }
}
