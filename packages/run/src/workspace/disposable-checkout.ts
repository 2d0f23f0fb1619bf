import { Checkout } from "./checkout.ts";
import type { WorkspaceContext } from "./context.ts";

/** A worktree that never holds work, and so is simply made again if anything is wrong with it. */
export class DisposableCheckout {
  #checkout: Checkout | undefined;
  /** The commit whose files it holds, with nothing else but what install made. */
  #cleanAt: string | null = null;

  constructor(
    private readonly context: WorkspaceContext,
    private readonly role: string,
  ) {}

  /** The caller may then change it. */
  async take(commit: string): Promise<Checkout> {
    const [known, cleanAt] = [this.#checkout, this.#cleanAt];
    this.#cleanAt = null;
    if (known?.worktree.linkedTo()) {
      try {
        if (cleanAt === null) {
          const contents = await known.preparation.contents();
          // The user's own verify may rebuild what install built, and must not pay for an install each time.
          if (this.role !== "queue") known.preparation.noteEdits(contents);
          await known.preparation.sweep(contents);
        }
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

  /** Spares the next `take` a search for leftovers. */
  markClean(commit: string): void {
    this.#cleanAt = commit;
  }

  async discard(): Promise<void> {
    await this.#checkout?.discard();
    this.#checkout = undefined;
  }
}
