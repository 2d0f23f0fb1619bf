import { type Branches, refOf } from "./branches.ts";
import { askGit, runGit, runGitForBytes } from "./run-git.ts";

/** Makes commits that are signed if git is set to sign. */
export interface Signer {
  commit(tree: string, parents: readonly string[], message: string): Promise<string>;
  /**
   * Gives a signed copy of `commit`, or itself if there is nothing to sign. Its history is signed too, back to what
   * the checkout or `branch` holds. Trees, authors and messages stay.
   */
  signHistory(commit: string, branch: string | null): Promise<string>;
}

export async function openSigner(branches: Branches): Promise<Signer> {
  const { folder } = branches.repository;
  if ((await askGit(folder, ["config", "--type=bool", "commit.gpgSign"])) !== "true") {
    return { commit: (...what) => branches.commit(...what), signHistory: async (commit) => commit };
  }
  const sign = async (
    tree: string,
    parents: readonly string[],
    message: string | Buffer,
    author?: NodeJS.ProcessEnv,
  ): Promise<string> => {
    const links = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
    const args = [...branches.settings, "commit-tree", "-S", tree, ...links];
    return (await runGitForBytes(folder, args, message, { variables: author, mayAsk: true })).toString().trim();
  };
  return {
    commit: (tree, parents, message) => sign(tree, parents, `${message.replaceAll("\0", "")}\n`),
    async signHistory(commit, branch): Promise<string> {
      const known = ["--not", "HEAD", ...(branch === null ? [] : [refOf(branch)]), "--"];
      const listed = await runGit(folder, ["rev-list", "--topo-order", "--reverse", "--parents", commit, ...known]);
      const copies = new Map<string, string>();
      for (const [id = "", ...parents] of listed.match(/.+/g)?.map((line) => line.split(" ")) ?? []) {
        const bytes = await runGitForBytes(folder, ["cat-file", "commit", id]);
        const end = bytes.indexOf("\n\n");
        const header = bytes.subarray(0, end).toString();
        if (/^gpgsig/m.test(header) && !parents.some((parent) => copies.has(parent))) continue;
        const [, name, email, date] = /^author (.*) <(.*)> (.*)$/m.exec(header) ?? [];
        const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
        const newParents = parents.map((parent) => copies.get(parent) ?? parent);
        copies.set(id, await sign(`${id}^{tree}`, newParents, bytes.subarray(end + 2), author));
      }
      return copies.get(commit) ?? commit;
    },
  };
}
