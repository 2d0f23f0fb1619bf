import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GitError } from "./git-error.ts";
import { mayAskForFiles } from "./may-ask.ts";
import type { Repository } from "./repository.ts";
import { askGit, fields, type GitExtras, runGit, runGitForBytes } from "./run-git.ts";

// Work must be saved whatever a hook would say of it, and nothing may be left running in the background.
const QUIET_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.packedRefsTimeout=10000",
  "reftable.lockTimeout=10000",
  "worktree.useRelativePaths=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "rerere.enabled=false",
  "submodule.recurse=false",
  "log.showSignature=false",
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
].flatMap((setting) => ["-c", setting]);
const STAND_IN = ["-c", "user.name=Squad", "-c", "user.email=squad@localhost"];
const SUBMODULE_MODE = "160000";

export interface LoggedCommit {
  id: string;
  message: string;
}

/** Opens a repository for making commits and branches, which touches no checkout and runs no hook. */
export async function openBranches(repository: Repository): Promise<Branches> {
  const asked = ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((name) => runGit(repository.folder, ["var", name]));
  const known = (await Promise.allSettled(asked)).every(({ status }) => status === "fulfilled");
  return new Branches(repository, known ? QUIET_SETTINGS : [...QUIET_SETTINGS, ...STAND_IN]);
}

/** Branches are given by their short names, and commits by their ids. */
export class Branches {
  #worktreeList: Promise<unknown> = Promise.resolve();
  readonly #submodules = new Map<string, Promise<string[]>>();

  constructor(
    readonly repository: Repository,
    /** What comes before each git command. */
    readonly settings: readonly string[],
  ) {}

  tipOf(branch: string): Promise<string | null> {
    return askGit(this.repository.folder, ["rev-parse", "--quiet", "--verify", `${refOf(branch)}^{commit}`]);
  }

  /** The branch `folder` and those below it, or only those of them that contain a commit. */
  async list(folder: string, containing?: string): Promise<string[]> {
    const filter = containing === undefined ? [] : [`--contains=${containing}`];
    const names = await this.#git(["for-each-ref", "--format=%(refname:lstrip=2)", ...filter, refOf(folder)]);
    return names.split("\n").filter(Boolean);
  }

  /** Moves a branch only if it is still at `from`. With null, creates it only if there is none. */
  async move(branch: string, from: string | null, to: string): Promise<void> {
    // A branch that was to be created may have been there before.
    const isDone = async (): Promise<boolean> => from !== null && (await this.tipOf(branch)) === to;
    await this.#git(["update-ref", refOf(branch), to, from ?? ""], undefined, { isDone });
  }

  /** Clears the lock that a killed git leaves. Only for a branch that nothing else writes to. */
  unlock(branch: string): void {
    const lock = join(this.repository.commonDir, `${refOf(branch)}.lock`);
    // With reftable, `refs/heads` is a file, and removing a path below it is an error.
    if (existsSync(lock)) rmSync(lock, { force: true });
  }

  /** Git refuses while the branch is checked out anywhere. */
  async delete(branch: string): Promise<void> {
    await this.withWorktreeList(["branch", "--quiet", "-D", "--", branch]);
  }

  /** False also for a commit that this repository does not have. */
  async isAncestor(commit: string, of: string): Promise<boolean> {
    try {
      await this.#git(["merge-base", "--is-ancestor", "--end-of-options", commit, of]);
      return true;
    } catch (error) {
      if (error instanceof GitError && (error.status === 1 || error.status === 128)) return false;
      throw error;
    }
  }

  /** The commits made on one line of history after `base`, newest first. */
  async firstParents(base: string, tip: string): Promise<LoggedCommit[]> {
    const log = await this.#git(["log", "--first-parent", "-z", "--format=%H %B", `${base}..${tip}`, "--"]);
    return fields(log).map((entry) => ({
      id: entry.slice(0, entry.indexOf(" ")),
      message: entry.slice(entry.indexOf(" ") + 1).trimEnd(),
    }));
  }

  /**
   * The paths, from the top of the working tree, that `commit` changed since it parted from `other`. With `lines`, a
   * regular expression, only those where a line that matches it came or went.
   */
  async changesSince(
    other: string,
    commit: string,
    lines?: string,
  ): Promise<{ path: string; isRepository: boolean }[]> {
    const format = ["--raw", "-z", "--no-renames", "--no-relative", "--no-textconv", "--ignore-submodules=none"];
    const filter = lines === undefined ? [] : [`-G${lines}`];
    const diff = ["diff", ...format, ...filter, `${other}...${commit}`, "--"];
    const parts = fields(await this.#git(diff, undefined, { mayAsk: mayAskForFiles(this.repository) }));
    return parts.flatMap((modes, index) =>
      index % 2 ? [] : { path: parts[index + 1] ?? "", isRepository: modes.split(" ")[1] === SUBMODULE_MODE },
    );
  }

  /** The folders, from the top of the working tree, that are submodules in `commit`. */
  submodulesOf(commit: string): Promise<string[]> {
    const read = async (): Promise<string[]> =>
      fields(await this.#git(["ls-tree", "-r", "-d", "-z", "--full-tree", commit]))
        .filter((entry) => entry.startsWith(SUBMODULE_MODE))
        .map((entry) => entry.slice(entry.indexOf("\t") + 1));
    const folders = this.#submodules.get(commit) ?? read();
    this.#submodules.set(commit, folders);
    return folders;
  }

  async commit(tree: string, parents: readonly string[], message: string): Promise<string> {
    const links = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
    return (await this.#git(["commit-tree", tree, ...links], `${message.replaceAll("\0", "")}\n`)).trim();
  }

  /** Git fails when it reads its list of worktrees while one is being added or removed, so such steps take turns. */
  withWorktreeList(step: readonly string[] | (() => void)): Promise<unknown> {
    const turn = this.#worktreeList.then((): unknown => (typeof step === "function" ? step() : this.#git(step)));
    this.#worktreeList = turn.catch(() => {});
    return turn;
  }

  async #git(args: readonly string[], input?: string, extras?: GitExtras): Promise<string> {
    return (await runGitForBytes(this.repository.folder, [...this.settings, ...args], input, extras)).toString();
  }
}

export function refOf(branch: string): string {
  return `refs/heads/${branch}`;
}
