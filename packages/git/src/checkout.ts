import { readIgnoreRules } from "./ignore-rules.ts";
import type { Repository } from "./repository.ts";
import { fields, runGit } from "./run-git.ts";

export interface CheckoutState {
  /** The branch and commit that are checked out. */
  head: string;
  /** Changed and untracked files, from the top of the working tree. */
  uncommitted: string[];
}

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export async function readCheckout({ folder }: Repository): Promise<CheckoutState> {
  const what = ["--branch", "--no-ahead-behind", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
  const entries = fields(await runGit(folder, ["status", "--porcelain=v2", "-z", ...what]));
  return {
    head: entries.filter((entry) => /^# branch\.(oid|head) /.test(entry)).join(" "),
    uncommitted: entries
      .filter((entry) => !entry.startsWith("#"))
      .map((entry) => entry.split(" ").slice(FIELDS_BEFORE_PATH[entry.charAt(0)]).join(" ")),
  };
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
