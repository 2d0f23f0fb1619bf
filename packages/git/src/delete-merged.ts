import { type Branches, refOf } from "./branches.ts";
import { runGit } from "./run-git.ts";

/** So that a command line stays short enough for any system. */
const MOST_BRANCHES = 100;

/** Deletes those of the branches that `commit` holds all of, and gives them. One that is checked out stays. */
export async function deleteMerged(branches: Branches, names: readonly string[], commit: string): Promise<Set<string>> {
  const merged = new Set<string>();
  for (let start = 0; start < names.length; start += MOST_BRANCHES) {
    const batch = names.slice(start, start + MOST_BRANCHES);
    const list = ["for-each-ref", "--format=%(refname)", `--merged=${commit}`, ...batch.map(refOf)];
    const refs = (await runGit(branches.repository.folder, list)).split("\n");
    const held = batch.filter((name) => refs.includes(refOf(name)));
    for (const name of held) merged.add(name);
    if (held.length > 0) await branches.withWorktreeList(["branch", "--quiet", "-D", "--", ...held]).catch(() => {});
  }
  return merged;
}
