import { mergeBase } from "@squad/git/internal";
import type { Checkout } from "./checkout.ts";
import { openConflictsIn, withOpenConflicts } from "./conflicts.ts";
import type { TaskPlace } from "./workspace.ts";

/** Where an attempt begins. */
export interface Position {
  base: string;
  /** The tip of the task's branch. */
  start: string;
  /** For the worker to resolve. */
  conflicts: string[];
  /** False if the worktree is just as the last attempt left it. */
  hasMoved: boolean;
  notes?: string[];
}

/** Whether the worktree's last save was of this task, and has the files that its branch has now. */
export async function holdsFilesOf({ holding, worktree }: Checkout, task: TaskPlace, tip: string): Promise<boolean> {
  if (holding?.task.id !== task.id || holding.saved === null) return false;
  return holding.saved === tip || (await worktree.differences(holding.saved, tip)).length === 0;
}

export async function containAll(
  { context }: Checkout,
  commits: readonly string[],
  heads: readonly string[],
): Promise<boolean> {
  const answers = commits.flatMap((commit) =>
    heads.map((head) => head === commit || context.branches.isAncestor(head, commit)),
  );
  return (await Promise.all(answers)).every(Boolean);
}

/** One commit that holds all of the given ones, or the files in which they conflict, unless it is to keep those. */
export async function joinCommits(
  checkout: Checkout,
  [first = "", ...others]: readonly string[],
  { keepsConflicts = false } = {},
): Promise<string | string[]> {
  const { worktree, context } = checkout;
  let joined = first;
  if (others.length > 0) await worktree.switchTo({ commit: first });
  for (const other of others) {
    const conflicts = await checkout.merge(other);
    if (conflicts.length > 0 && !keepsConflicts) return conflicts;
    await worktree.stage(conflicts);
    const tree = await worktree.writeTree({ adding: false });
    joined = await context.branches.commit(tree, [joined, other], "Join the work that a task builds on");
    await worktree.detach(joined);
  }
  return joined;
}

/** Checks a branch out with `base` merged in. `earlier` is its tip, if it exists. */
export async function catchUp(
  checkout: Checkout,
  branch: string,
  earlier: { commit: string; message: string } | null,
  base: string,
): Promise<Position> {
  const { worktree, context } = checkout;
  const at = (start: string, conflicts: string[] = []): Position => ({ base, start, conflicts, hasMoved: true });
  // Unlike setting a branch, this is refused while someone else has it checked out.
  if (earlier) await worktree.switchTo({ branch });
  const shared = earlier && (await mergeBase(context.options.repository, earlier.commit, base));
  if (earlier && shared === base) return at(earlier.commit);
  if (!earlier || shared === earlier.commit) {
    await worktree.switchTo({ branch, commit: base });
    return at(base);
  }
  const conflicts = await checkout.merge(base);
  if (conflicts.length > 0) return at(earlier.commit, conflicts);
  const message = withOpenConflicts("Merge the run's newer work", openConflictsIn(earlier.message));
  const start = await context.branches.commit(
    await worktree.writeTree({ adding: false }),
    [earlier.commit, base],
    message,
  );
  await worktree.advance(branch, earlier.commit, start);
  return at(start);
}
