import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isSquadError, messageOf } from "@squad/errors";
import { independentCommits, mergeBase } from "@squad/git/internal";
import { foldersAbove } from "@squad/paths";
import { someOf } from "../state/views.ts";
import { Checkout } from "./checkout.ts";
import type { CheckoutSnapshot, CheckoutWatch } from "./checkout-watch.ts";
import { toProject, toTop, type WorkspaceContext } from "./context.ts";
import { TaskCopies } from "./copies.ts";
import { copyAcross, namesIn, outwardTarget, remove, removeIfEmpty, stampOf, statOf } from "./disk.ts";
import type { Contents } from "./preparation.ts";
import {
  commitIndex,
  openConflictsIn,
  readContents,
  type Save,
  saveWork,
  snapshotWork,
  sortContents,
  stillOpen,
  withOpenConflicts,
} from "./save-work.ts";
import type { AgentWorktree, Beginning, CommandWatch, SavedWork, SaveOptions, TaskPlace } from "./workspace.ts";
import type { Holding } from "./worktree-record.ts";

/** An agent's worktree. Its record always says whether it may hold what no branch does. */
export class AgentCheckout implements AgentWorktree {
  #checkout: Checkout;
  #isMade: boolean;
  #lastSave: Save | null = null;
  /** The present task's files that no commit holds. */
  #loose = new Set<string>();
  #userCheckout: CheckoutSnapshot | null = null;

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

  async begin(task: TaskPlace, onto: readonly string[], watch: CommandWatch = {}): Promise<Beginning> {
    const { context } = this;
    const { repository } = context.options;
    watch.signal?.throwIfAborted();
    const userCheckout = this.watch.snapshot();
    context.branches.unlock(task.branch);
    const [heads, contents] = await Promise.all([independentCommits(repository, onto), this.#settle(task)]);
    const [first = "", ...others] = heads;
    if (!this.#isMade) {
      this.#isMade = true;
      await this.#checkout.create({ commit: first });
    }
    const checkout = this.#checkout;
    const { worktree, preparation, holding: previous } = checkout;
    const earlier = await worktree.readBranch(task.branch);
    const holdsTask =
      previous?.task.id === task.id &&
      previous.saved !== null &&
      earlier !== null &&
      (earlier.commit === previous.saved || (await worktree.differences(previous.saved, earlier.commit)).length === 0);
    // What only the folder holds would not outlast a merge, so the worker deals with that first.
    const holdsUnsaved = holdsTask && Boolean(this.#lastSave?.unsaved.length);
    const isCurrent =
      holdsUnsaved ||
      (holdsTask && (await this.#contains(previous.base, heads)) && (await this.#contains(earlier.commit, heads)));

    let [base, start] = [previous?.base ?? first, earlier?.commit ?? first];
    let conflicts: string[] = [];
    if (isCurrent) await worktree.attach(task.branch);
    else {
      // A merge that is cut short leaves files half written, which must not be taken for work.
      if (previous) await checkout.hold(null);
      if (!holdsTask) this.#loose = new Set();
      const untracked = new Set(contents?.untracked);
      const ignored = holdsTask ? [...(contents?.loose.keys() ?? [])].filter((path) => !untracked.has(path)) : [];
      if (contents) await preparation.sweep(contents, new Set(ignored));
      const joined = await this.#join(first, others);
      if (typeof joined !== "string") return { kind: "bases-conflict", files: this.#inProject(joined) };
      base = joined;
      ({ start, conflicts } = await this.#catchUp(task.branch, earlier?.commit ?? null, base));
    }

    const { top } = checkout;
    const carried = earlier && start !== base ? openConflictsIn(earlier.message) : [];
    const unmarked = [...new Set([...carried, ...conflicts.filter((path) => lacksMarkers(join(top, path)))])];
    const stamps = [...new Set([...conflicts, ...unmarked])].map((path): [string, string] => [
      path,
      stampOf(join(top, path)),
    ]);
    if (isCurrent && !holdsUnsaved) await checkout.hold(null);
    const failure = holdsUnsaved
      ? null
      : await preparation.prepare(checkout.commandPlace(watch), {
          files: isCurrent ? "same" : earlier ? "newer" : "fresh",
          written: this.#loose,
          tries: conflicts.length > 0 ? 1 : 2,
        });
    if (earlier && !holdsTask) this.#loose = new Set(await new TaskCopies(context, task, top).restore());
    // A conflict that install has written over, as npm does with its lockfile, is still the worker's to resolve.
    for (const [path] of stamps) preparation.made.delete(path);
    const continues = earlier !== null;
    const holding = { task: { ...task, files: [...task.files] }, base, start, continues, unmarked, saved: null };
    await checkout.hold({ ...holding, conflicts: stamps.map(([path]) => [path, stampOf(join(top, path))]) });
    this.#lastSave = null;
    this.#userCheckout = await userCheckout;
    return {
      kind: "ready",
      continues,
      conflicts: this.#inProject(stamps.map(([path]) => path)),
      unmarked: this.#inProject(unmarked),
      // Markers in a manifest make any install fail.
      setupFailure: conflicts.length > 0 ? null : failure,
    };
  }

  async save(options: SaveOptions): Promise<SavedWork> {
    const holding = this.#holding();
    const changes = this.watch.changesSince(this.#userCheckout, holding.task.id);
    try {
      const { work } = await this.#save(holding, options);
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
    await checkout.hold({ ...holding, saved: commit });
    const differences = await worktree.differences(last.work.base, commit);
    const work = { ...last.work, commit, changed: this.#inProject(differences.map(({ path }) => path)), notes: [] };
    this.#lastSave = { ...last, differences, work };
    return work;
  }

  async close(): Promise<void> {
    await this.#settle(null);
    await this.#replace({ keep: false });
  }

  async #save(holding: Holding, options: SaveOptions): Promise<Save> {
    const saved = await saveWork(
      this.#checkout,
      { ...holding, start: holding.saved ?? holding.start },
      options,
      this.#loose,
    );
    this.#lastSave = saved;
    this.#loose = new Set(saved.loose);
    await this.#checkout.hold({ ...holding, saved: saved.work.commit });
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
    const { toCommit, toCopy, repositories, submodules } = await sortContents(checkout, held, contents);
    const goesOn = next?.id === task.id;
    const late = toCommit.filter((path) => outwardTarget(checkout.top, path) === null);
    const unsaved = [
      ...new Set([...repositories, ...submodules, ...(this.#lastSave?.unsaved ?? (await this.#pointers(held)))]),
    ].filter((path) => statOf(join(checkout.top, path)));
    const isAtTip = async (): Promise<boolean> =>
      (await this.context.branches.tipOf(task.branch)) === checkout.holding?.saved;
    if (goesOn && (late.length > 0 || unsaved.length > 0) && (await isAtTip())) {
      await saveAgain();
      return checkout.preparation.contents();
    }
    if (unsaved.length > 0) {
      throw new Error(
        `it holds what is on no branch: ${someOf(this.#inProject(unsaved))}. Delete it once you have what you need.`,
      );
    }
    await new TaskCopies(this.context, task, checkout.top).keep(toCopy.filter((path) => !this.#loose.has(path)));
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

  /** One commit that holds all of the given ones, or the files in which they conflict. */
  async #join(first: string, others: readonly string[]): Promise<string | string[]> {
    const checkout = this.#checkout;
    let joined = first;
    if (others.length > 0) await checkout.switchTo({ commit: first });
    for (const other of others) {
      const conflicts = await checkout.merge(other);
      if (conflicts.length > 0) return conflicts;
      const tree = await checkout.worktree.writeTree({ adding: false });
      joined = await this.context.branches.commit(tree, [joined, other], "Join the work that a task builds on");
      await checkout.worktree.detach(joined);
    }
    return joined;
  }

  async #contains(commit: string, heads: readonly string[]): Promise<boolean> {
    return (await Promise.all(heads.map((head) => this.context.branches.isAncestor(head, commit)))).every(Boolean);
  }

  /** Checks the branch out with `base` merged in. A merge that conflicts is left open. */
  async #catchUp(branch: string, tip: string | null, base: string): Promise<{ start: string; conflicts: string[] }> {
    const checkout = this.#checkout;
    const { branches } = this.context;
    const shared = tip && (await mergeBase(branches.repository, tip, base));
    if (tip === null) {
      await checkout.switchTo({ branch, commit: base });
      return { start: base, conflicts: [] };
    }
    await checkout.switchTo({ branch });
    if (shared === base) return { start: tip, conflicts: [] };
    if (shared === tip) {
      await checkout.switchTo({ branch, commit: base });
      return { start: base, conflicts: [] };
    }
    const conflicts = await checkout.merge(base);
    if (conflicts.length > 0) return { start: tip, conflicts };
    const open = openConflictsIn((await checkout.worktree.readBranch(branch))?.message ?? "");
    const tree = await checkout.worktree.writeTree({ adding: false });
    const start = await branches.commit(tree, [tip, base], withOpenConflicts("Merge the run's newer work", open));
    await checkout.worktree.advance(branch, tip, start);
    return { start, conflicts };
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

function lacksMarkers(file: string): boolean {
  const stats = statOf(file);
  return stats !== undefined && !(stats.isFile() && /^>{7,} [0-9a-f]{40}/m.test(readFileSync(file, "latin1")));
}
