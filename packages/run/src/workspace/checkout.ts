import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@squad/errors";
import { makeIgnoredFolder } from "@squad/git";
import { ReusedWorktree } from "@squad/git/internal";
import { projectPath } from "@squad/paths";
import type { CommandPlace } from "./commands.ts";
import type { WorkspaceContext } from "./context.ts";
import { remove, statOf } from "./disk.ts";
import { defaultWorktreesFolder, type Slot, takeSlot } from "./places.ts";
import { Preparation } from "./preparation.ts";
import { searchingWorktree } from "./search-paths.ts";
import type { CommandWatch } from "./workspace.ts";
import { WorkspaceError } from "./workspace-error.ts";
import { type Holding, WorktreeRecord } from "./worktree-record.ts";

/** One of a run's worktrees, with its record, its slot and what was installed in it. */
export class Checkout {
  readonly worktree: ReusedWorktree;
  readonly preparation: Preparation;
  readonly record: WorktreeRecord;
  holding: Holding | null = null;
  #slot: Slot | undefined;

  constructor(
    readonly context: WorkspaceContext,
    readonly name: string,
    readonly top: string,
  ) {
    this.worktree = new ReusedWorktree(context.branches, top);
    this.preparation = new Preparation(context, this.worktree);
    this.record = new WorktreeRecord(context.options.runFolder, name);
  }

  /** One that is not made yet, at the first place that no kept worktree takes up. */
  static plan(context: WorkspaceContext, role: string): Checkout {
    const { repository, run, worktreesFolder = defaultWorktreesFolder(repository) } = context.options;
    for (let count = 1; ; count++) {
      const name = count === 1 ? role : `${role}--${count}`;
      const checkout = new Checkout(context, name, join(worktreesFolder, `${run}--${name}`));
      if (!statOf(checkout.top) && !checkout.record.exists) return checkout;
    }
  }

  /** One that an earlier process left. */
  static recall(context: WorkspaceContext, name: string): Checkout {
    const { top, holding } = new WorktreeRecord(context.options.runFolder, name).read();
    const checkout = new Checkout(context, name, top);
    checkout.holding = holding;
    if (holding) checkout.preparation.stored = checkout.record.readMade();
    return checkout;
  }

  /** Adds it with no files in it. */
  async create(at: Parameters<ReusedWorktree["add"]>[0]): Promise<void> {
    const parent = dirname(this.top);
    try {
      mkdirSync(parent, { recursive: true, mode: 0o700 });
    } catch (error) {
      const fix =
        'Set XDG_STATE_HOME, or "worktrees" under "team" in Squad\'s config, to a folder that you can write to.';
      throw new WorkspaceError(
        "worktrees-unwritable",
        `Worktrees cannot be made in ${parent}. ${fix}\n${messageOf(error)}`,
      );
    }
    this.record.write(this.top, null);
    if (projectPath(this.context.checkout, parent)) makeIgnoredFolder(parent);
    await this.worktree.add(at);
    await this.worktree.shareKeys();
  }

  /** Call before a worker gets the folder. */
  handOver(holding: Holding): void {
    this.record.writeMade(this.preparation.stored);
    this.hold(holding);
  }

  hold(holding: Holding | null): void {
    this.record.write(this.top, holding);
    this.holding = holding;
  }

  environment(): NodeJS.ProcessEnv {
    const { repository, run } = this.context.options;
    this.#slot ??= takeSlot();
    const own = { SQUAD_ROOT: repository.folder, SQUAD_RUN: run, SQUAD_SLOT: String(this.#slot.number) };
    return {
      ...searchingWorktree(this.worktree.environment(), this.context.checkout, this.top),
      ...own,
      PWD: this.worktree.folder,
    };
  }

  commandPlace(watch: CommandWatch = {}, variables: NodeJS.ProcessEnv = {}): CommandPlace {
    const environment = { ...this.environment(), ...variables };
    return { ...watch, folder: this.worktree.folder, environment, timeout: this.context.options.timeout };
  }

  /** Merges without committing, and gives the paths in conflict. */
  async merge(commit: string): Promise<string[]> {
    return this.worktree.merge(commit).catch(async (error: unknown) => {
      const incoming = (await this.worktree.differences("HEAD", commit)).map(({ path }) => path);
      if (!(await this.preparation.makeWayFor(incoming))) throw error;
      return this.worktree.merge(commit);
    });
  }

  /** Whether it belongs to the repository that this one was copied from. */
  get isForeign(): boolean {
    const gitFolder = this.worktree.linkedTo();
    const { commonDir } = this.context.options.repository;
    if (gitFolder === null || !existsSync(gitFolder)) return false;
    return statOf(join(gitFolder, "..", ".."))?.ino !== statOf(`${commonDir}/.`)?.ino;
  }

  /** After a move of the repository, the `.git` file names a folder that is gone. */
  relink(): void {
    const gitFolder = this.worktree.linkedTo();
    if (gitFolder !== null && !existsSync(gitFolder)) rmSync(join(this.top, ".git"));
    this.worktree.relink();
  }

  /** Deletes it, whatever it holds. */
  async discard(): Promise<void> {
    if (this.holding) this.hold(null);
    if (statOf(this.top) && !this.isForeign) await remove(this.top);
    await this.worktree.unregister();
    this.record.delete();
    this.release();
  }

  release(): void {
    this.#slot?.release();
    this.#slot = undefined;
  }
}
