import { join } from "node:path";
import { Checkout } from "./checkout.ts";
import type { WorkspaceContext } from "./context.ts";
import { isBuildOutput } from "./copies.ts";
import { stampOf } from "./disk.ts";

/** A worktree that never holds work, and so is simply made again if anything is wrong with it. */
export class DisposableCheckout {
  #checkout: Checkout | undefined;
  /** The commit whose files it holds, with nothing else but what install made. */
  #cleanAt: string | null = null;
  #isSwept = false;

  constructor(
    private readonly context: WorkspaceContext,
    private readonly role: string,
  ) {}

  /** The caller may then change it. */
  async take(commit: string): Promise<Checkout> {
    const [known, cleanAt, isSwept] = [this.#checkout, this.#cleanAt, this.#isSwept];
    [this.#cleanAt, this.#isSwept] = [null, false];
    if (known?.worktree.linkedTo()) {
      try {
        if (cleanAt === null && !isSwept) await this.#sweep(known);
        if (cleanAt !== commit) await known.worktree.switchTo({ commit });
        return known;
      } catch {
        // A new one is made below, and fails in the open if the fault is not this worktree's.
      }
    }
    await this.discard();
    const checkout = Checkout.plan(this.context, this.role);
    this.#checkout = checkout;
    await checkout.create({ commit });
    await checkout.worktree.switchTo({ commit });
    return checkout;
  }

  /** Does the next `take`'s sweeping now. Gives the tracked files that were changed, but not by install or setup. */
  async sweepAhead(): Promise<string[]> {
    if (!this.#checkout?.worktree.linkedTo()) return [];
    const changed = await this.#sweep(this.#checkout);
    this.#isSwept = true;
    return changed;
  }

  /** Spares the next `take` a search for leftovers. */
  markClean(commit: string): void {
    this.#cleanAt = commit;
  }

  async discard(): Promise<void> {
    await this.#checkout?.discard();
    this.#checkout = undefined;
  }

  async #sweep({ preparation, top }: Checkout): Promise<string[]> {
    const contents = await preparation.contents();
    const changed = [...new Set([...contents.modified, ...contents.staged])].filter(
      (path) => preparation.made.get(path) !== stampOf(join(top, path)),
    );
    // The user's own verify may rebuild what install built, and must not pay for an install each time.
    preparation.noteEdits(contents, this.role === "queue" ? isBuildOutput : undefined);
    await preparation.sweep(contents);
    return changed;
  }
}
