import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { type Branches, refOf } from "./branches.ts";
import { GitError } from "./git-error.ts";
import { mayAskForFiles } from "./may-ask.ts";
import { safeMergeSettings } from "./one-sided-merge.ts";
import { fields, type GitExtras, runGitForBytes, unboundEnvironment } from "./run-git.ts";

export interface Saved {
  commit: string;
  /** What git said of the files that it could not add, if there were any. */
  problem: string | null;
  /** Files that were committed with conflict markers, because the work had left the branch's line of history. */
  conflicts: string[];
}

/**
 * A linked worktree that a program owns. Each command names the worktree's git folder outright: if its `.git` file were
 * deleted, git would otherwise find the checkout around it, and change that.
 */
export class Worktree {
  #gitFolder: string | undefined;

  /** `top` need not exist yet. */
  constructor(
    protected readonly branches: Branches,
    readonly top: string,
  ) {}

  /** The counterpart of the repository's `folder`. */
  get folder(): string {
    return resolve(this.top, this.branches.repository.prefix);
  }

  /** For commands that others run in it. */
  environment(): NodeJS.ProcessEnv {
    return { ...unboundEnvironment(), GIT_CEILING_DIRECTORIES: dirname(this.top) };
  }

  /** Adds it with no files in it. While it is on a branch, git lets no other worktree check that branch out. */
  async add(at: { branch: string; createFrom?: string | undefined } | { commit: string }): Promise<void> {
    const add = ["worktree", "add", "--quiet", "--no-checkout"];
    if ("commit" in at) add.push("--detach", "--", this.top, at.commit);
    else if (at.createFrom) add.push("--no-track", "-b", at.branch, "--", this.top, at.createFrom);
    else add.push("--", this.top, at.branch);
    await this.branches.withWorktreeList(add);
  }

  /** Makes the tracked files those of `HEAD`, or of `commit`, which it is then detached at. */
  async checkOut(commit?: string): Promise<void> {
    this.unlock();
    if (commit) await this.git(["update-ref", "--no-deref", "HEAD", commit]);
    await this.git(["reset", "--quiet", "--hard"]);
    await mkdir(this.folder, { recursive: true });
  }

  /** Ends any merge in a detached worktree, and moves it to `commit`, whose files it has already. */
  async concludeMerge(commit: string): Promise<void> {
    await this.git(["reset", "--quiet", commit, "--"]);
  }

  /** Deletes every untracked file, ignored ones too. */
  async clean(): Promise<void> {
    await this.git(["clean", "--quiet", "-ffdx"]);
  }

  /** Merges without committing, and gives the paths in conflict, from the top. No setting can make it drop a change. */
  async merge(commit: string): Promise<string[]> {
    const settings = await safeMergeSettings((args) => this.git(args), commit);
    const plainly = ["--no-ff", "--no-commit", "--no-squash", "--no-verify-signatures", "--no-autostash"];
    try {
      await this.git([...settings, "merge", "--quiet", ...plainly, "--allow-unrelated-histories", commit]);
      return [];
    } catch (error) {
      const conflicts = fields(await this.git(["diff", "--name-only", "-z", "--diff-filter=U"]));
      if (conflicts.length === 0) throw error;
      return conflicts;
    }
  }

  /** The tree of the index, after adding all files if `adding`. */
  async writeTree({ adding }: { adding: boolean }): Promise<string> {
    if (adding) await this.git(["add", "--all"]);
    return (await this.git(["write-tree"])).trim();
  }

  /**
   * Commits all that it holds to `branch` and puts it back on that branch, whatever was done in it meanwhile: commits
   * on another branch or on none are merged in, and that other branch stays as it is. Nothing may be running in it.
   */
  async save(branch: string, message: string): Promise<Saved> {
    this.unlock();
    const problem = await this.addAll();
    const { commit, conflicts } = await this.commitIndex(branch, message);
    await this.git(["symbolic-ref", "HEAD", refOf(branch)]);
    return { commit, problem, conflicts };
  }

  /** Paths, from the top, that are changed or new and not ignored. */
  async uncommitted(): Promise<string[]> {
    const all = ["--untracked-files=all", "--ignore-submodules=none", "--no-renames"];
    return fields(await this.git(["status", "--porcelain", "-z", ...all])).map((entry) => entry.slice(3));
  }

  /** The untracked files at or below some paths, ignored or not. Paths are from the top. */
  async untrackedIn(path: string, ...more: string[]): Promise<string[]> {
    return fields(await this.git(["ls-files", "-z", "--others", "--", path, ...more]));
  }

  /** Deletes it and git's record of it, whatever it holds and however far it was made. Other worktrees are not pruned. */
  async discard(): Promise<void> {
    await rm(this.top, { recursive: true, force: true, maxRetries: 3 });
    await this.dropRecord();
  }

  /** @internal */
  protected async dropRecord(): Promise<void> {
    const gitFolder = this.#find();
    if (gitFolder) await this.branches.withWorktreeList(() => rmSync(gitFolder, { recursive: true, force: true }));
    this.#gitFolder = undefined;
  }

  /** @internal Gives what git said of the files that it could not add. */
  protected addAll(): Promise<string | null> {
    return this.git(["add", "--all", "--ignore-errors"]).then(() => null, causeOf);
  }

  /** @internal `head` is where the worktree was before. */
  protected async commitIndex(
    branch: string,
    message: string,
  ): Promise<Omit<Saved, "problem"> & { head: string | null }> {
    const ref = refOf(branch);
    this.branches.unlock(branch);
    const [tree, [tip, head = null, merging, picking, tipTree]] = await Promise.all([
      this.writeTree({ adding: false }),
      this.resolve([ref, "HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", `${ref}^{tree}`]),
    ]);
    const hasStrayed = tip && head && head !== tip && !(await this.branches.isAncestor(tip, head));
    const parents = [...new Set([hasStrayed ? null : tip, head, merging].flatMap((id) => id ?? []))];
    const unchanged = parents.length === 1 && parents[0] === tip && tree === tipTree;
    const own = unchanged && tip ? tip : await this.branches.commit(tree, parents, message);
    const { commit, conflicts } = hasStrayed ? await this.#rejoin(own, tip, message) : { commit: own, conflicts: [] };
    if (commit !== tip) await this.branches.move(branch, tip ?? null, commit);
    if (merging || picking) {
      await this.git(["update-ref", "--no-deref", "HEAD", commit]);
      await this.concludeMerge(commit);
    }
    return { commit, conflicts, head };
  }

  /** Work that began from another commit lacks files of `tip`. Committed on top of it, it would delete them. */
  async #rejoin(own: string, tip: string, message: string): Promise<Pick<Saved, "commit" | "conflicts">> {
    await this.git(["update-ref", "--no-deref", "HEAD", own]);
    await this.concludeMerge(own);
    const conflicts = await this.merge(tip);
    const tree = await this.writeTree({ adding: conflicts.length > 0 });
    const commit = await this.branches.commit(tree, [tip, own], message);
    await this.concludeMerge(commit);
    return { commit, conflicts };
  }

  /** @internal A git that was killed in it leaves its locks. */
  protected unlock(): void {
    for (const name of ["index.lock", "HEAD.lock", "ORIG_HEAD.lock", "reftable/tables.list.lock"])
      rmSync(join(this.locate(), name), { force: true });
  }

  /** @internal */
  protected async resolve(names: string[]): Promise<(string | null)[]> {
    const answers = await this.git(["cat-file", "--batch-check=%(objectname)"], `${names.join("\n")}\n`);
    return answers.split("\n").map((answer) => (/^[0-9a-f]+$/.test(answer) ? answer : null));
  }

  /** @internal */
  protected async git(args: readonly string[], input?: string, extras?: GitExtras): Promise<string> {
    return (await this.gitBytes(args, input, extras)).toString();
  }

  /** @internal */
  protected gitBytes(args: readonly string[], input?: string, extras?: GitExtras): Promise<Buffer> {
    const located = [`--git-dir=${this.locate()}`, `--work-tree=${this.top}`, ...this.branches.settings, ...args];
    // Moving a ref reads no file, and is not safe to repeat.
    const mayAsk = args[0] !== "update-ref" && mayAskForFiles(this.branches.repository);
    return runGitForBytes(this.top, located, input, { ...extras, mayAsk });
  }

  /** @internal */
  protected locate(): string {
    const gitFolder = this.#find();
    if (gitFolder) return gitFolder;
    throw new GitError("git-failed", `Git does not know ${this.top} as a worktree. Try: git worktree repair`);
  }

  /** Git's record says where the worktree is; or where it was, if the whole repository has been moved since. */
  #find(): string | undefined {
    const records = join(this.branches.repository.commonDir, "worktrees");
    if (this.#gitFolder || !existsSync(records)) return this.#gitFolder;
    const parent = dirname(this.top);
    const top = existsSync(parent) ? join(realpathSync(parent), basename(this.top)) : this.top;
    const tail = (folder: string): string => join(basename(dirname(folder)), basename(folder));
    const known = readdirSync(records)
      .map((name) => join(records, name))
      .filter((record) => existsSync(join(record, "gitdir")))
      .map((record) => ({ record, at: resolve(record, readFileSync(join(record, "gitdir"), "utf8").trim(), "..") }));
    const found =
      known.find(({ at }) => at === top) ?? known.find(({ at }) => tail(at) === tail(top) && !existsSync(at));
    this.#gitFolder = found?.record;
    return this.#gitFolder;
  }
}

function causeOf(error: unknown): string {
  // Status 1 or 128 is git's own verdict. A git that was killed may have added nothing.
  if (error instanceof GitError && error.status !== null) return error.message;
  throw error;
}
