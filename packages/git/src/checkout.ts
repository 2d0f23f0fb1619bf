import { readIgnoreRules } from "./ignore-rules.ts";
import type { Repository } from "./repository.ts";
import { fields, runGit } from "./run-git.ts";
import { parseStatus, STATUS } from "./status-entries.ts";

export interface CheckoutState {
  /** The branch and commit that are checked out. */
  head: string;
  /** Changed and untracked files, from the top of the working tree. */
  uncommitted: string[];
}

export async function readCheckout({ folder }: Repository): Promise<CheckoutState> {
  const status = await runGit(folder, [...STATUS, "--untracked-files=all", "--ignore-submodules=all"]);
  const { head, entries } = parseStatus(status);
  return { head: `${head.branch} ${head.commit}`, uncommitted: entries.map(({ path }) => path) };
}

/** The ignored files below `top` that `patterns` or the files called `listName`, written like a `.gitignore`, name. */
export async function listIncluded(
  repository: Repository,
  top: string,
  listName: string,
  patterns: readonly string[],
): Promise<string[]> {
  const lists = [`--exclude-per-directory=${listName}`, ...patterns.map((pattern) => `--exclude=${pattern}`)];
  const named = await runGit(top, ["ls-files", "-z", "--others", "--ignored", ...lists]);
  const files = fields(named).filter((path) => !path.endsWith("/"));
  return [...(await readIgnoreRules({ ...repository, folder: top, prefix: "" }, files)).keys()];
}
