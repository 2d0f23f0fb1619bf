import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@squad/errors";
import { mergeBase } from "@squad/git/internal";
import { someOf } from "../state/views.ts";
import { Checkout } from "./checkout.ts";
import { runCommand } from "./commands.ts";
import { toProject, toTop, type WorkspaceContext } from "./context.ts";
import { INBOX } from "./copies.ts";
import { isPlain, readPlain } from "./disk.ts";
import { DisposableCheckout } from "./disposable-checkout.ts";
import { holdsWithdrawnWork } from "./transplant.ts";
import type {
  CommandFailure,
  CommandWatch,
  FileReader,
  MergedFiles,
  QueueWorktree,
  Stack,
  StackEntry,
} from "./workspace.ts";
import { signingFailed, WorkspaceError } from "./workspace-error.ts";

/** Where results are merged and verified, and the only thing that moves the run's branch. */
export class Queue implements QueueWorktree {
  readonly #place: DisposableCheckout;
  /** Empty, and on the run's branch, so that git lets neither a worker nor the user check that out while it moves. */
  readonly #hold: Checkout;
  readonly #closing = new AbortController();
  #last: Promise<unknown> = Promise.resolve();
  /** Where the queue has left the run's branch, once it has taken it. */
  #tip: string | null = null;
  readonly #rewritten = new Set<string>();

  constructor(
    private readonly context: WorkspaceContext,
    readonly branch: string,
  ) {
    this.#place = new DisposableCheckout(context, "queue");
    this.#hold = Checkout.plan(context, "hold");
  }

  async open(base: string, verifies: boolean): Promise<void> {
    const { context, branch } = this;
    context.branches.unlock(branch);
    const earlier = await context.branches.tipOf(branch);
    const tip = earlier ?? base;
    const changed = await (await this.#place.take(tip)).worktree.uncommitted();
    if (changed.length > 0) {
      throw new WorkspaceError(
        "unclean-checkout",
        `Git sees changes in a fresh checkout, so no task could merge: ${someOf(changed)}.\n` +
          "Such files are usually not stored as .gitattributes says. Run git add --renormalize . and commit.",
      );
    }
    this.#place.markClean(tip);
    await this.#hold.create({ branch, createFrom: earlier ? undefined : base }).catch((error: unknown) => {
      const fix = "If it is checked out, switch to another branch and try again.";
      throw new WorkspaceError(
        "branch-unavailable",
        `The run cannot take the branch ${branch}. ${fix}\n${messageOf(error)}`,
      );
    });
    this.#tip = tip;
    if (!verifies || !context.options.install) return;
    // If this fails, the first verify installs again and reports it.
    this.#inTurn(async () => {
      const checkout = await this.#place.take(tip);
      const place = checkout.commandPlace({ signal: this.#closing.signal }, { SQUAD_BASE: tip, SQUAD_TASK_IDS: "" });
      await checkout.preparation.prepare(place, { tries: 1, installOnly: true });
    }).catch(() => {});
  }

  stack(tip: string, entries: readonly StackEntry[]): Promise<Stack> {
    return this.#inTurn(async () => {
      const stack: Stack = { merged: [], conflicts: [] };
      const leftOut: StackEntry[] = [];
      let top = tip;
      for (const entry of entries) {
        const after = await this.#builtOn(entry, leftOut, top);
        const fits =
          after === null && !(await holdsWithdrawnWork(this.context, entry.commit, entry.under ?? [], [top]));
        const result = fits ? await this.#merge(top, entry) : [];
        if (typeof result === "string") {
          top = result;
          stack.merged.push({ task: entry.task, commit: result });
        } else {
          leftOut.push(entry);
          stack.conflicts.push({ task: entry.task, files: result, after });
        }
      }
      return stack;
    });
  }

  verify(what: Parameters<QueueWorktree["verify"]>[0], watch?: CommandWatch): Promise<CommandFailure | null> {
    const { tip, commit, tasks, command } = what;
    const { branches } = this.context;
    const verdict = this.#inTurn(async () => {
      const isOnTip = commit !== tip && tasks.length === 1;
      const head = isOnTip
        ? commit
        : await branches.commit(`${commit}^{tree}`, [tip, commit], `Verify ${someOf(tasks)}`);
      const checkout = await this.#place.take(head);
      const place = checkout.commandPlace(watch, { SQUAD_BASE: tip, SQUAD_TASK_IDS: tasks.join(" ") });
      return (await checkout.preparation.prepare(place)) ?? runCommand("verify", command, place);
    });
    // Landing does not wait for this.
    this.#inTurn(async () => {
      if ((await verdict) === null) this.#warnOfRewrites(await this.#place.sweepAhead());
    }).catch(() => {});
    return verdict;
  }

  async land(from: string, to: string): Promise<void> {
    const { branches } = this.context;
    await branches.move(this.branch, from, to).catch(async (error: unknown) => {
      if ((await branches.tipOf(this.branch)) === from) throw error;
      throw new WorkspaceError(
        "branch-unavailable",
        `Something else has moved ${this.branch}, so nothing can land on it. To put it back: git update-ref refs/heads/${this.branch} ${from}`,
      );
    });
    this.#tip = to;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#last;
    await Promise.all([this.#warnIfMoved().then(() => this.#hold.discard()), this.#place.discard()]);
  }

  /** A command that mends as it checks, as a formatter may, has passed other files than those that land. */
  #warnOfRewrites(paths: readonly string[]): void {
    const news = paths.filter((path) => !this.#rewritten.has(path));
    for (const path of news) this.#rewritten.add(path);
    if (news.length === 0) return;
    const files = someOf(news.map((path) => toProject(this.context, path)));
    this.context.warn(
      `The verify command changed ${files} as it passed. Its changes are not merged, so ${this.branch} may not pass without them.`,
    );
  }

  async #warnIfMoved(): Promise<void> {
    const { context, branch } = this;
    if (this.#tip === null || (await context.branches.tipOf(branch).catch(() => this.#tip)) === this.#tip) return;
    context.warn(
      `Something else has moved ${branch}, so it is not what the run merged. To put it back: git update-ref refs/heads/${branch} ${this.#tip}`,
    );
  }

  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const turn = this.#last.then(step);
    this.#last = turn.catch(() => {});
    return turn;
  }

  /** The first of `leftOut` with which `entry` shares commits that the stack lacks. */
  async #builtOn(entry: StackEntry, leftOut: readonly StackEntry[], top: string): Promise<string | null> {
    const { branches } = this.context;
    for (const { task, commit } of leftOut) {
      const shared = await mergeBase(branches.repository, commit, entry.commit);
      if (shared && !(await branches.isAncestor(shared, top))) return task;
    }
    return null;
  }

  /** Gives the merge commit, or the files in conflict. */
  async #merge(top: string, entry: StackEntry): Promise<string | string[]> {
    const { context } = this;
    const checkout = await this.#place.take(top);
    const { worktree } = checkout;
    const conflicts = await checkout.merge(entry.commit);
    if (conflicts.length > 0) return conflicts.map((path) => toProject(context, path));
    const isClean = await edit(checkout, entry);
    const tree = await worktree.writeTree({ adding: false });
    const commit = await context.signer.commit(tree, [top, entry.commit], entry.message).catch(signingFailed);
    await worktree.detach(commit);
    if (isClean) this.#place.markClean(commit);
    return commit;
  }
}

/** Makes and stages an entry's edits. False if they may have left other files behind. */
async function edit({ context, worktree, top, preparation }: Checkout, entry: StackEntry): Promise<boolean> {
  const rewritten: string[] = [];
  let hasDecisions = false;
  const read: FileReader = (file) =>
    preparation.made.has(toTop(context, file)) ? null : readPlain(top, toTop(context, file));
  const files: MergedFiles = {
    rewrite(edits): void {
      for (const { path: file, bytes } of edits(read)) {
        const path = toTop(context, file);
        if (!isPlain(top, path)) continue;
        mkdirSync(dirname(join(top, path)), { recursive: true });
        writeFileSync(join(top, path), bytes);
        rewritten.push(path);
      }
    },
    async addDecisions(stem, merge): Promise<void> {
      const notes = `${stem}.decisions`;
      if (!existsSync(notes)) return;
      const inbox = toTop(context, INBOX);
      if (!merge || !isPlain(top, inbox) || !isPlain(top, toTop(context, `${INBOX}/../active.md`))) {
        context.warn(`The decisions of ${entry.task} are not committed. They are in ${notes}`);
        return;
      }
      hasDecisions = true;
      cpSync(notes, join(top, inbox), { recursive: true });
      await merge(worktree.folder);
    },
  };
  await entry.edit?.(files);
  const { modified, untracked } = hasDecisions ? await worktree.survey() : { modified: rewritten, untracked: [] };
  await worktree.stage(
    [...modified, ...untracked].filter((path) => !preparation.made.has(path) && !path.endsWith("/")),
  );
  return !hasDecisions;
}
