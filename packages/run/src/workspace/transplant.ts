import { join } from "node:path";
import { commitsBeyond, independentCommits } from "@squad/git/internal";
import { joinCommits, type Position } from "./catch-up.ts";
import type { Checkout } from "./checkout.ts";
import { lacksMarkers, openConflictsIn, withOpenConflicts } from "./conflicts.ts";
import type { WorkspaceContext } from "./context.ts";
import { setAside } from "./set-aside.ts";
import type { TaskPlace } from "./workspace.ts";

/**
 * Whether `commit` holds one of the commits that it was built on and `heads` do not, as when a prerequisite was amended
 * or given up. A merge would then bring that work back as this task's.
 */
export async function holdsWithdrawnWork(
  { branches }: WorkspaceContext,
  commit: string,
  under: readonly string[],
  heads: readonly string[],
): Promise<boolean> {
  if (under.length === 0) return false;
  const unmerged = await commitsBeyond(branches.repository, commit, heads);
  return under.some((each) => unmerged.includes(each));
}

/** Makes a task's branch one commit on `base`, of its own changes alone. Conflicts are committed, for the worker. */
export async function transplant(
  checkout: Checkout,
  task: TaskPlace,
  earlier: { commit: string; message: string },
  under: readonly string[],
  base: string,
): Promise<Position> {
  const { worktree, context, top } = checkout;
  const { branches } = context;
  // Unlike setting a branch, this is refused while someone else has it checked out.
  await worktree.switchTo({ branch: task.branch });
  const formerBase = await formerBaseOf(checkout, earlier.commit, under);
  // Git picks a merge's base by itself, so both sides get stand-ins that part at the right one.
  const standIn = (commit: string): Promise<string> => branches.commit(`${commit}^{tree}`, [formerBase], task.id);
  await worktree.switchTo({ commit: await standIn(earlier.commit) });
  const conflicts = await checkout.merge(await standIn(base));
  await worktree.stage(conflicts);
  const unmarked = [...openConflictsIn(earlier.message), ...conflicts.filter((path) => lacksMarkers(join(top, path)))];
  const message = withOpenConflicts(`Carry over the work on ${task.id}`, unmarked);
  const start = await branches.commit(await worktree.writeTree({ adding: false }), [base], message);
  await worktree.detach(start);
  const kept = await setAside(branches, task, earlier.commit);
  await worktree.switchTo({ branch: task.branch, commit: start });
  const note = `${task.id} was built on work that has since been rewritten or dropped, so only its own changes were carried over.`;
  return {
    base,
    start,
    conflicts,
    hasMoved: true,
    notes: [kept ? `${note} Its earlier commits are on ${kept}.` : note],
  };
}

async function formerBaseOf(checkout: Checkout, commit: string, under: readonly string[]): Promise<string> {
  const { branches } = checkout.context;
  const isHeld = await Promise.all(under.map((each) => branches.isAncestor(each, commit)));
  const held = under.filter((_, at) => isHeld[at]);
  const heads = await independentCommits(branches.repository, held);
  // They conflict if the worker has merged a rewritten prerequisite by itself. Git's own merge bases keep markers too.
  return (await joinCommits(checkout, heads, { keepsConflicts: true })) as string;
}
