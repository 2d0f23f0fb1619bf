import { join } from "node:path";
import { isSquadError, messageOf } from "@squad/errors";
import { independentCommits } from "@squad/git/internal";
import { foldersAbove, isWithin } from "@squad/paths";
import { someOf } from "../state/views.ts";
import { catchUp, containAll, holdsFilesOf, joinCommits, type Position } from "./catch-up.ts";
import { Checkout } from "./checkout.ts";
import type { CheckoutSnapshot, CheckoutWatch } from "./checkout-watch.ts";
import { lacksMarkers, openConflictsIn, stillOpen, withOpenConflicts } from "./conflicts.ts";
import { toProject, toTop, type WorkspaceContext } from "./context.ts";
import { TaskCopies } from "./copies.ts";
import { copyAcross, namesIn, outwardTarget, remove, removeIfEmpty, stampOf, statOf } from "./disk.ts";
import type { Contents } from "./preparation.ts";
import { commitIndex, readContents, type Save, saveWork, snapshotWork, sortContents } from "./save-work.ts";
import { holdsWithdrawnWork, transplant } from "./transplant.ts";
import type { AgentWorktree, Beginning, CommandWatch, SavedWork, SaveOptions, TaskPlace } from "./workspace.ts";
import type { Holding } from "./worktree-record.ts";

/** By then, other agents that began at the same time are at work too. */
const LIST_AFTER_MS = 1000;

/** An agent's worktree. Its record always says whether it may hold what no branch does. */
export class AgentCheckout implements AgentWorktree {
  #checkout: Checkout;
  #isMade: boolean;
  #lastSave: Save | null = null;
  /** The present task's files that no commit holds. */
  #loose = new Set<string>();
  #userCheckout: CheckoutSnapshot | null = null;
  #listTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: WorkspaceContext,
    private readonly watch: CheckoutWatch,
    private readonly role: string,
    /** One that an earlier process left. */
    left?: Checkout,
  ) {
    this.#checkout = left ?? Checkout.plan(context, role);
    this.#isMade = left !== undefined;
  }

  get folder(): string {
    return this.#checkout.worktree.folder;
  }

  environment(): NodeJS.ProcessEnv {
    return this.#checkout.environment();
  }

  async begin(
    task: TaskPlace,
    onto: readonly string[],
    watch: CommandWatch = {},
    under: readonly string[] = [],
  ): Promise<Beginning> {
    const { context } = this;
    watch.signal?.throwIfAborted();
    const userCheckout = this.watch.snapshot();
    context.branches.unlock(task.branch);
    const isUndermined = await holdsWithdrawnWork(context, `refs/heads/${task.branch}`, under, onto);
    // Its branch must be rewritten, so a folder that holds more than the branch is kept, and another is used.
    const needsNewFolder = isUndermined && Boolean(this.#lastSave?.unsaved.length);
    const [heads, contents] = await Promise.all([
      independentCommits(context.options.repository, onto),
      this.#settle(needsNewFolder ? null : task),
    ]);
    if (!this.#isMade) {
      this.#isMade = true;
      await this.#checkout.create({ commit: `${heads[0]}` });
    }
    const checkout = this.#checkout;
    const { worktree, preparation, top, holding: previous } = checkout;
    const own = previous?.task.id === task.id ? await worktree.readBranch(task.branch) : null;
    const holdsTask = own !== null && (await holdsFilesOf(checkout, task, own.commit));
    // What only the folder holds would not outlast a merge, so the worker deals with that first.
    const holdsUnsaved = holdsTask && Boolean(this.#lastSave?.unsaved.length);
    let earlier = own;
    const isUpToDate = async (...commits: string[]): Promise<boolean> =>
      !isUndermined && containAll(checkout, commits, heads);
    let position: Position;
    if (holdsTask && previous && (holdsUnsaved || (await isUpToDate(previous.base, own.commit)))) {
      await worktree.attach(task.branch);
      position = { base: previous.base, start: own.commit, conflicts: [], hasMoved: false };
      if (!holdsUnsaved) checkout.hold(null);
    } else {
      // A merge that is cut short leaves files half written, which must not be taken for work.
      if (previous) checkout.hold(null);
      if (!holdsTask) this.#loose = new Set();
      if (contents) await preparation.sweep(contents, holdsTask ? ignoredAmong(contents) : undefined);
      const base = await joinCommits(checkout, heads);
      if (typeof base !== "string") return { kind: "bases-conflict", files: this.#inProject(base) };
      // Most tasks have no branch yet, so git is asked about one only if it cannot be cut.
      const isNew = !own && (await worktree.startBranch(task.branch, base));
      if (!isNew) earlier ??= await worktree.readBranch(task.branch);
      if (isNew) position = { base, start: base, conflicts: [], hasMoved: true };
      else if (earlier && isUndermined) position = await transplant(checkout, task, earlier, under, base);
      else position = await catchUp(checkout, task.branch, earlier, base);
    }

    const { base, start, conflicts, hasMoved, notes = [] } = position;
    const carried = earlier && start !== base ? openConflictsIn(earlier.message) : [];
    const unmarked = [...new Set([...carried, ...conflicts.filter((path) => lacksMarkers(join(top, path)))])];
    const open = [...new Set([...conflicts, ...unmarked])];
    const failure = holdsUnsaved
      ? null
      : await preparation
          .prepare(checkout.commandPlace(watch), { hasMoved, conflicts, written: this.#loose })
          .catch((error: unknown) => worktree.detach(start).then(() => Promise.reject(error)));
    // Markers in a manifest make any install fail.
    const setupFailure = conflicts.length > 0 ? null : failure;
    // No save may follow, and the next attempt may need the branch in another worktree.
    if (setupFailure) await worktree.detach(start);
    if (earlier && !holdsTask) this.#loose = new Set(await new TaskCopies(context, task, top).restore());
    if (hasMoved) await this.#keepLooseOut();
    // A conflict that install has written over, as npm does with its lockfile, is still the worker's to resolve.
    for (const path of open) preparation.made.delete(path);
    const continues = earlier !== null;
    checkout.handOver({
      ...{ task: { ...task, files: [...task.files] }, base, start, continues, unmarked },
      conflicts: open.map((path) => [path, stampOf(join(top, path))]),
      saved: setupFailure ? start : null,
    });
    this.#lastSave = null;
    this.#userCheckout = await userCheckout;
    if (!setupFailure) this.#listTimer = setTimeout(() => worktree.listAhead(), LIST_AFTER_MS).unref();
    return {
      kind: "ready",
      continues,
      conflicts: this.#inProject(open),
      unmarked: this.#inProject(unmarked),
      setupFailure,
      notes,
    };
  }

  async save(options: SaveOptions): Promise<SavedWork> {
    const holding = this.#holding();
    const saving = this.#save(holding, options);
    const changes = this.watch.changesSince(this.#userCheckout, holding.task.id, saving);
    try {
      const { work } = await saving;
      return { ...work, notes: [...work.notes, ...(await changes)] };
    } catch (error) {
      if (hasVanished(error)) await this.#replace({ keep: false });
      throw error;
    }
  }

  async snapshot(): Promise<string | null> {
    const { holding } = this.#checkout;
    return holding?.saved === null ? snapshotWork(this.#checkout, holding) : null;
  }

  async putBack(files: readonly string[]): Promise<SavedWork> {
    const [checkout, holding, last] = [this.#checkout, this.#holding(), this.#lastSave];
    if (!last) throw new Error("Nothing has been saved that could be put back.");
    const { top, worktree } = checkout;
    const { task } = holding;
    const named = new Set(files.map((file) => toTop(this.context, file)));
    const refused = last.differences.filter(({ path }) => named.has(path));
    for (const { path } of refused) await copyAcross(top, `${task.stem}.refused`, path);
    for (const { path } of refused.filter(({ after }) => after !== null && !after.startsWith("16"))) {
      await remove(join(top, path));
      for (const folder of foldersAbove(path).reverse()) if (!removeIfEmpty(join(top, folder))) break;
    }
    await worktree.setEntries(new Map(refused.map(({ path, before }) => [path, before])), last.work.commit);
    await worktree.restore(refused.flatMap(({ path, before }) => (before === null ? [] : path)));
    const message = withOpenConflicts(`Put back what is not ${task.id}'s to change`, stillOpen(checkout, holding));
    const commit = await commitIndex(checkout, task.branch, last.work.commit, [last.work.commit], message);
    checkout.hold({ ...holding, saved: commit });
    const differences = await worktree.differences(last.work.base, commit);
    const work = { ...last.work, commit, changed: this.#inProject(differences.map(({ path }) => path)), notes: [] };
    this.#lastSave = { ...last, differences, work };
    return work;
  }

  async close(): Promise<void> {
    await this.#settle(null);
    await this.#replace({ keep: false });
  }

  /** An earlier attempt's ignored file, such as `.env`, must not be committed because others' work lost the rule. */
  async #keepLooseOut(): Promise<void> {
    if (this.#loose.size === 0) return;
    const { worktree, preparation, top } = this.#checkout;
    for (const path of (await worktree.survey()).untracked)
      if (this.#loose.delete(path)) preparation.made.set(path, stampOf(join(top, path)));
  }

  async #save(holding: Holding, options: SaveOptions): Promise<Save> {
    clearTimeout(this.#listTimer);
    const saved = await saveWork(
      this.#checkout,
      { ...holding, start: holding.saved ?? holding.start },
      options,
      this.#loose,
    );
    this.#lastSave = saved;
    this.#loose = new Set(saved.loose);
    this.#checkout.hold({ ...holding, saved: saved.work.commit });
    return saved;
  }

  /**
   * Makes sure that all it holds is on a branch or copied, before `next` takes it over. If not, the worktree is kept,
   * and a new one planned. Gives its contents, unless there is a new one.
   */
  async #settle(next: TaskPlace | null): Promise<Contents | null> {
    const checkout = this.#checkout;
    const { holding, top } = checkout;
    if (!this.#isMade) return null;
    try {
      if (holding && checkout.isForeign)
        this.context.warn(
          `The worktree ${top} is left to the repository that this one is a copy of, with any unsaved work on ${holding.task.id}.`,
        );
      else if (holding) return await this.#saveRest(holding, next);
      else if (next && checkout.worktree.linkedTo()) return await checkout.preparation.contents();
      await this.#replace({ keep: false });
    } catch (error) {
      const keep = !hasVanished(error);
      if (keep || holding?.saved === null)
        this.context.warn(keep ? `The worktree ${top} is kept: ${messageOf(error)}` : messageOf(error));
      await this.#replace({ keep });
    }
    return null;
  }

  async #saveRest(held: Holding, next: TaskPlace | null): Promise<Contents> {
    const checkout = this.#checkout;
    const { task } = held;
    const saveAgain = async (): Promise<void> => {
      const { work } = await this.#save(this.#holding(), { message: `Unfinished work on ${task.id}` });
      for (const note of work.notes) this.context.warn(note);
    };
    if (held.saved === null) await saveAgain();
    const contents = await readContents(checkout, held);
    const { toCommit, toCopy, repositories, submodules } = sortContents(checkout, held, contents);
    const goesOn = next?.id === task.id;
    const links = toCommit.filter((path) => outwardTarget(checkout.top, path) !== null);
    const late = toCommit.filter((path) => !links.some((link) => isWithin(link, path)));
    const known = this.#lastSave?.unsaved ?? (await this.#pointers(checkout.holding ?? held));
    const unsaved = [...new Set([...repositories, ...submodules, ...known])].filter((path) =>
      statOf(join(checkout.top, path)),
    );
    // While the run goes on with another task here, this one's branch may be in use elsewhere.
    const isDue = goesOn ? late.length + unsaved.length > 0 : next === null && late.length > 0 && unsaved.length === 0;
    if (isDue && (await this.context.branches.tipOf(task.branch)) === checkout.holding?.saved) {
      await saveAgain();
      if (goesOn || this.#lastSave?.unsaved.length === 0) return checkout.preparation.contents();
      unsaved.push(...(this.#lastSave?.unsaved ?? []));
    }
    if (unsaved.length > 0) {
      throw new Error(
        `it holds what is on no branch: ${someOf(this.#inProject(unsaved))}. Delete it once you have what you need.`,
      );
    }
    await new TaskCopies(this.context, task, checkout.top).keepNewer(toCopy.filter((path) => !this.#loose.has(path)));
    for (const path of late) await copyAcross(checkout.top, `${task.stem}.late`, path);
    if (late.some((path) => statOf(join(checkout.top, path)))) {
      this.context.warn(
        `More was written for ${task.id} after its work was saved: ${someOf(this.#inProject(late))}. There is a copy in ${task.stem}.late`,
      );
    }
    return contents;
  }

  /** Repositories with files in them, of which the worker has committed only a pointer. */
  async #pointers({ base, saved }: Holding): Promise<string[]> {
    const { worktree, top } = this.#checkout;
    const differences = saved ? await worktree.differences(base, saved) : [];
    return differences.flatMap(({ path, after }) =>
      after?.startsWith("16") && namesIn(join(top, path)).length > 0 ? path : [],
    );
  }

  async #replace({ keep }: { keep: boolean }): Promise<void> {
    if (keep) this.#checkout.release();
    else if (this.#isMade) await this.#checkout.discard();
    this.#checkout = Checkout.plan(this.context, this.role);
    [this.#isMade, this.#lastSave, this.#loose] = [false, null, new Set()];
  }

  #holding(): Holding {
    const { holding } = this.#checkout;
    if (!holding) throw new Error("No task has begun in this worktree.");
    return holding;
  }

  #inProject(paths: readonly string[]): string[] {
    return paths.map((path) => toProject(this.context, path));
  }
}

function hasVanished(error: unknown): boolean {
  return isSquadError(error) && error.code === "worktree-vanished";
}

function ignoredAmong({ loose, untracked }: Contents): Set<string> {
  const paths = new Set(loose.keys());
  for (const path of untracked) paths.delete(path);
  return paths;
}
