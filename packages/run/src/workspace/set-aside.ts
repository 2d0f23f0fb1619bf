import type { Branches } from "@squad/git";
import { independentCommits, listStashes } from "@squad/git/internal";
import { nameOf } from "@squad/paths";
import type { Checkout } from "./checkout.ts";
import type { TaskPlace } from "./workspace.ts";
import type { Holding } from "./worktree-record.ts";

const MAKES_COMMIT = /^(commit|cherry-pick|revert|am)\b/;
const MOVES_BRANCH = /^(commit|cherry-pick|revert|am|merge|pull|rebase|reset(?!: moving to HEAD$))\b/;

/**
 * Gives a branch to what a worker reset away, stashed or left on another branch, and so is not in `saved`. It is not
 * merged, as the worker may have meant to drop it. Gives a sentence for each, and for each other branch that it moved.
 */
export async function keepSetAside(
  checkout: Checkout,
  { task, base, start }: Holding,
  saved: string,
): Promise<string[]> {
  const { worktree, context } = checkout;
  const { branches } = context;
  const [moves, stashes] = await Promise.all([worktree.movesOfHead(), listStashes(branches.repository)]);
  const made = new Set(moves.filter(({ how }) => MAKES_COMMIT.test(how)).map(({ commit }) => commit));
  const stashed = stashes
    .filter(({ branch, parent }) => branch === task.branch || branch === nameOf(task.branch) || made.has(parent))
    .map(({ commit }) => commit);
  // What was amended, or has the very files that were saved, lives on.
  const livesOn = new Set(
    moves
      .filter(({ tree }, at) => tree === moves[0]?.tree || moves[at - 1]?.how.startsWith("commit (amend)"))
      .map(({ commit }) => commit),
  );
  const candidates = [...made, ...(start === base ? [] : [start])].filter((commit) => !livesOn.has(commit));
  const heads = await independentCommits(branches.repository, [saved, ...candidates]);

  const notes: string[] = [];
  for (const commit of [...heads.filter((head) => head !== saved), ...stashed]) {
    const branch = await setAside(branches, task, commit);
    if (branch === null) continue;
    notes.push(
      stashed.includes(commit)
        ? `The worker of ${task.id} left changes in git's stash, which you share. They are not merged. To get them: git stash apply ${branch}`
        : `The worker of ${task.id} made commits that it then reset or left on another branch. They are not merged, and are kept on ${branch}.`,
    );
  }
  for (const branch of branchesMoved(moves.map(({ how }) => how))) {
    if (branch !== task.branch && (await branches.tipOf(branch)))
      notes.push(
        `The worker of ${task.id} switched to the branch ${branch} and changed it. To see how: git reflog ${branch}`,
      );
  }
  // They must not be taken for the next task's.
  if (moves.length > 0) await worktree.forgetMoves();
  return notes;
}

/** Gives a commit a branch beside the task's. Null if it has that already. */
export async function setAside(
  branches: Branches,
  task: Pick<TaskPlace, "branch">,
  commit: string,
): Promise<string | null> {
  const branch = `${task.branch}--${commit.slice(0, 8)}`;
  if (await branches.tipOf(branch)) return null;
  await branches.move(branch, null, commit);
  return branch;
}

/** What was checked out while `HEAD` was moved by a commit or the like. `accounts` are the reflog's, newest first. */
function branchesMoved(accounts: readonly string[]): Set<string> {
  const moved = new Set<string>();
  let current: string | undefined;
  for (const how of accounts.toReversed()) {
    // Squad leaves a branch with no account of it.
    if (how === "" || how.startsWith("checkout: ")) current = / to (\S+)$/.exec(how)?.[1];
    else if (current && MOVES_BRANCH.test(how)) moved.add(current);
  }
  return moved;
}
