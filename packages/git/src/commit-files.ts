import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openBranches } from "./branches.ts";
import type { Repository } from "./repository.ts";
import { runGitForBytes } from "./run-git.ts";
import { openSigner } from "./signer.ts";

/** A commit on top of `parent` with these files as the checkout has them. No branch moves, and the index stays as it is. */
export async function commitFiles(
  repository: Repository,
  parent: string,
  paths: readonly string[],
  message: string,
): Promise<string> {
  const branches = await openBranches(repository);
  const index = join(repository.commonDir, `index-${randomUUID()}`);
  const git = (args: string[], input?: string): Promise<Buffer> =>
    runGitForBytes(repository.folder, [...branches.settings, ...args], input, { variables: { GIT_INDEX_FILE: index } });
  try {
    await git(["read-tree", parent]);
    await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${paths.join("\0")}\0`);
    const tree = (await git(["write-tree"])).toString().trim();
    return await (await openSigner(branches)).commit(tree, [parent], message);
  } finally {
    rmSync(index, { force: true });
  }
}
