import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listStashes, readCheckout } from "@squad/git/internal";
import { nameOf } from "@squad/paths";
import { someOf } from "../state/views.ts";
import { toProject, type WorkspaceContext } from "./context.ts";
import { type Stamps, stampOf } from "./disk.ts";
import { readSharedGit, type SharedGit, sharedGitChanges } from "./shared-git.ts";

const FRESH_MS = 1000;
/** How long a look waits for other workers to end, so that one serves them all. */
const GATHER_MS = 20;

export interface CheckoutSnapshot {
  head: string;
  files: Stamps;
  /** The commits in the stash, but for those of the run's workers. */
  stashes: string[];
  /** Null if git cannot read that. */
  shared: SharedGit | null;
}

/** Notices changes to the user's own checkout, which an agent that uses its full path makes by mistake. */
export class CheckoutWatch {
  readonly #reported = new Set<string>();
  #shared: SharedGit | null = null;
  #latest: { at: number; snapshot: Promise<CheckoutSnapshot | null> } | undefined;

  constructor(private readonly context: WorkspaceContext) {}

  /** Null if git cannot read the checkout, which is no reason to stop a task. One that was just taken will do. */
  snapshot(): Promise<CheckoutSnapshot | null> {
    return this.#takenAfter(performance.now() - FRESH_MS);
  }

  #takenAfter(time: number): Promise<CheckoutSnapshot | null> {
    if (!this.#latest || this.#latest.at <= time) this.#latest = { at: performance.now(), snapshot: this.#read() };
    return this.#latest.snapshot;
  }

  async #read(): Promise<CheckoutSnapshot | null> {
    const { checkout, options } = this.context;
    const [state, stashes, shared] = await Promise.all([
      readCheckout(options.repository).catch(() => null),
      listStashes(options.repository).catch(() => []),
      readSharedGit(options.repository, this.#shared).catch(() => null),
    ]);
    this.#shared = shared;
    return (
      state && {
        shared,
        head: state.head,
        stashes: stashes
          .filter(({ branch }) => !nameOf(branch ?? "").startsWith(`${options.run}--`))
          .map(({ commit }) => commit),
        files: new Map(state.uncommitted.map((path) => [path, stampOf(join(checkout, path))])),
      }
    );
  }

  /**
   * Sentences on what has changed between `before` and now. Each file and each commit is reported once. The answer is
   * not needed until `meanwhile` has settled.
   */
  async changesSince(before: CheckoutSnapshot | null, task: string, meanwhile: Promise<unknown>): Promise<string[]> {
    const now = performance.now();
    await Promise.race([meanwhile.catch(() => {}), sleep(GATHER_MS, null, { ref: false })]);
    const after = before && (await this.#takenAfter(now));
    if (!before || !after) return [];
    const isNews = (what: string): boolean => !this.#reported.has(what) && Boolean(this.#reported.add(what));
    const files = [...new Set([...before.files.keys(), ...after.files.keys()])]
      .filter((path) => before.files.get(path) !== after.files.get(path) && isNews(path))
      .map((path) => toProject(this.context, path));
    const moved = before.head !== after.head && isNews(after.head);
    const what = [
      ...(moved ? ["it is on another commit or branch"] : []),
      ...(files.length > 0 ? [someOf(files)] : []),
    ];
    const unstashed = before.stashes
      .filter((commit) => !after.stashes.includes(commit) && isNews(commit))
      .map(
        (commit) =>
          `An entry left your stash while ${task} was being done. If an agent took it, put it back: git stash store ${commit}`,
      );
    const { repository } = this.context.options;
    const shared =
      before.shared &&
      after.shared &&
      (await sharedGitChanges(repository, before.shared, after.shared, { task, isNews }));
    const others = [...unstashed, ...(shared ?? [])];
    if (what.length === 0) return others;
    const advice = "If an agent did that, the change is not on the run's branch.";
    return [`Your checkout changed while ${task} was being done: ${what.join("; ")}. ${advice}`, ...others];
  }
}
