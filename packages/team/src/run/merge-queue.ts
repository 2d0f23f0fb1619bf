import { cpSync, existsSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { markDone } from "@squad/formats/internal";
import type { Worktree } from "@squad/git";
import { readProjectBytes } from "../files/project-files.ts";
import { mergeMessage } from "./run-branch.ts";
import { projectPathOf, type RunContext, supervise } from "./run-context.ts";
import { RunError } from "./run-error.ts";
import type { RunTask } from "./run-options.ts";
import { type Setback, setbacks, someOf } from "./setback.ts";
import { runShell } from "./shell.ts";
import type { TaskLog } from "./task-log.ts";
import { INBOX } from "./task-worktree.ts";

interface Delivery {
  task: RunTask;
  agent: string;
  /** The tip of the task's branch. */
  commit: string;
  log: TaskLog;
  onVerify(): void;
}

/** The only thing that moves the run's branch: one task at a time, and only to a result that has passed. */
export class MergeQueue {
  #last: Promise<unknown> = Promise.resolve();
  /** The worktree holds the tip and nothing else. */
  #isPristine = true;

  private constructor(
    private readonly run: RunContext,
    private readonly worktree: Worktree,
    public tip: string,
  ) {}

  /** Checks the tip out. Where git sees changes even then, nothing could merge, so no worker should begin. */
  static async open(run: RunContext, worktree: Worktree, tip: string): Promise<MergeQueue> {
    await worktree.add({ commit: tip });
    await worktree.checkOut();
    const changed = await worktree.uncommitted();
    if (changed.length === 0) return new MergeQueue(run, worktree, tip);
    throw new RunError(
      "unclean-checkout",
      `Git sees changes in a fresh checkout, so no task could merge: ${someOf(changed)}.\n` +
        "Such files are usually not stored as .gitattributes says. Run git add --renormalize . and commit.",
    );
  }

  /** Gives the merge commit, or why there is none. */
  merge(delivery: Delivery): Promise<string | Setback> {
    const turn = this.#last.then(() => this.#merge(delivery));
    this.#last = turn.catch(() => {});
    return turn;
  }

  async #makePristine(): Promise<void> {
    if (this.#isPristine) return;
    await this.worktree.checkOut(this.tip);
    await this.worktree.clean();
    this.#isPristine = true;
  }

  async #merge(delivery: Delivery): Promise<string | Setback> {
    const { run, worktree, tip } = this;
    const { task, agent, commit } = delivery;
    run.options.signal?.throwIfAborted();
    await this.#makePristine();
    this.#isPristine = false;
    const conflicts = await worktree.merge(commit);
    if (conflicts.length > 0) return setbacks.conflict(conflicts.map((path) => projectPathOf(run, path)));
    const edits = [this.#tick(task), await this.#addDecisions(task)];
    const tree = await worktree.writeTree({ adding: edits.includes(true) });
    const result = await run.branches.commit(tree, [tip, commit], mergeMessage(run, task, agent));
    const setback = await this.#verify(result, delivery);
    if (setback) return setback;
    const concluding = run.options.verify
      ? false
      : worktree.concludeMerge(result).then(
          () => true,
          () => false,
        );
    await run.branches.move(run.record.branch, tip, result).finally(() => concluding);
    this.tip = result;
    this.#isPristine = await concluding;
    return result;
  }

  /** Runs on a clean checkout of the very commit that the branch would move to. */
  async #verify(result: string, { log, onVerify }: Delivery): Promise<Setback | null> {
    const { run, worktree } = this;
    if (!run.options.verify) return null;
    onVerify();
    await worktree.checkOut(result);
    const where = { folder: worktree.folder, environment: worktree.environment(), onOutput: log.write };
    for (const name of ["setup", "verify"] as const) {
      const command = run.options[name];
      if (!command) continue;
      log.heading(`${name}, on the merged result`);
      const cause = await supervise(run, (signal) => runShell(command, { ...where, signal }));
      if (cause) return setbacks.check(name, cause, log.tail());
    }
    return null;
  }

  /** A list that is not committed is left out: adding it would get in the way of the user's own merge. */
  #tick(task: RunTask): boolean {
    const { folder } = this.worktree;
    const edits = markDone(task, (path) =>
      this.#isInside(join(folder, path)) ? readProjectBytes(folder, path) : null,
    );
    for (const { path, bytes } of edits) writeFileSync(join(folder, path), bytes);
    return edits.length > 0;
  }

  async #addDecisions({ id }: RunTask): Promise<boolean> {
    const { folder } = this.worktree;
    const { record, places, options } = this.run;
    const notes = record.fileOf(id, "decisions");
    if (!existsSync(notes)) return false;
    const inbox = join(folder, INBOX);
    if (!places.mergeDecisions || ![inbox, join(inbox, "../active.md")].every((place) => this.#isInside(place))) {
      options.onWarning?.(`The decisions of ${id} are not committed. They are in ${notes}`);
      return false;
    }
    cpSync(notes, inbox, { recursive: true });
    await places.mergeDecisions(folder);
    return true;
  }

  /** A merged symlink could lead to the user's own files. */
  #isInside(place: string): boolean {
    if (!existsSync(place)) return this.#isInside(dirname(place));
    return `${realpathSync(place)}/`.startsWith(`${realpathSync(this.worktree.top)}/`);
  }
}
