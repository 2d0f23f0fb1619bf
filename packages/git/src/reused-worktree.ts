import { randomUUID } from "node:crypto";
import { cpSync, existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { folderOf } from "@squad/paths";
import { refOf } from "./branches.ts";
import { fields, runGit } from "./run-git.ts";
import { parseStatus, STATUS, type Status } from "./status-entries.ts";
import { readSubmoduleFiles } from "./submodule-files.ts";
import { Worktree } from "./worktree.ts";

// Paths here are from the top of the worktree. An entry is a mode and an object id, with a space between.

export interface Survey {
  head: Status["head"];
  /** Tracked files that differ from the index, deleted and unmerged ones too. */
  modified: string[];
  /** Files whose entry in the index differs from `HEAD`. */
  staged: string[];
  /** A path that ends in `/` is a repository of its own. */
  untracked: string[];
  /** In submodules too. A path that ends in `/` is a whole folder. */
  ignored: string[];
  /** Files that a sparse checkout has left out. */
  skipped: string[];
  submodules: string[];
  /** Their changed and untracked files. */
  changedInSubmodules: string[];
  /** False if git could not read some folder. */
  isComplete: boolean;
}

export interface Difference {
  path: string;
  /** Null where there is no such file. */
  before: string | null;
  after: string | null;
}

export interface SavedIndex {
  commit: string;
  conflicts: string[];
  /** Where the worktree was before. */
  head: string | null;
  /** From `head` to `commit`, where that came to be known. */
  differences?: Difference[];
}

/** What a survey needs to know of the index. */
interface Listing {
  /** The version of the index file that it is true of. */
  stamp: string;
  folders: Set<string>;
  overlooked: string[];
  submodules: string[];
}

const UNFINISHED_COMMANDS = ["rebase-merge", "rebase-apply", "sequencer", "BISECT_LOG", "BISECT_START"];
const MERGE_STATE = ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE"];

/** The git folder that the `.git` file of a worktree or submodule names. Null if there is no such file. */
export function linkedGitFolder(top: string): string | null {
  const link = join(top, ".git");
  if (!lstatSync(link, { throwIfNoEntry: false })?.isFile()) return null;
  return resolve(top, readFileSync(link, "utf8").replace("gitdir: ", "").trimEnd());
}

/** A worktree that moves from commit to commit, and writes only the files that differ. */
export class ReusedWorktree extends Worktree {
  #listing: Listing | undefined;

  /** git-crypt looks for its keys in each worktree's own git folder. */
  async shareKeys(): Promise<void> {
    const { folder, commonDir } = this.branches.repository;
    const isLinked = !existsSync(join(commonDir, "git-crypt")) && resolve(folder, ".git") !== commonDir;
    const own = isLinked ? (await runGit(folder, ["rev-parse", "--absolute-git-dir"])).trimEnd() : commonDir;
    const keys = join(own, "git-crypt");
    if (existsSync(keys)) cpSync(keys, join(this.locate(), "git-crypt"), { recursive: true, dereference: true });
  }

  linkedTo(): string | null {
    return linkedGitFolder(this.top);
  }

  /** Makes git forget it, and leaves its folder alone. */
  unregister(): Promise<void> {
    return this.dropRecord();
  }

  /** Writes the `.git` file again, if it was deleted. */
  relink(): void {
    const link = join(this.top, ".git");
    if (!existsSync(link)) writeFileSync(link, `gitdir: ${this.locate()}\n`);
  }

  /**
   * Also makes git look at the files that it was told to overlook. `open` gets the folders of the tracked files first,
   * and may make them readable. Nothing may be running in the worktree.
   */
  async survey(open?: (folders: ReadonlySet<string>) => void): Promise<Survey> {
    this.unlock();
    const { folders, overlooked, submodules } = await this.#list();
    open?.(folders);
    const skipped = new Set(overlooked.filter((path) => !existsSync(join(this.top, path))));
    await this.notice(overlooked.filter((path) => !skipped.has(path)));
    const all = ["--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"];
    let warnings = "";
    const status = await this.git([...STATUS, ...all], undefined, {
      onWarnings: (text) => {
        warnings = text;
      },
    });
    const isComplete = !warnings.includes("could not open directory");
    const { head, entries } = parseStatus(status);
    const survey: Survey = {
      head,
      modified: [],
      staged: [],
      untracked: [],
      ignored: [],
      changedInSubmodules: [],
      skipped: [...skipped],
      submodules,
      isComplete,
    };
    for (const { state, path } of await readSubmoduleFiles(this.top, submodules, this.branches.settings))
      (state === "!" ? survey.ignored : survey.changedInSubmodules).push(path);
    for (const { state, path } of entries) {
      if (state === "?") survey.untracked.push(path);
      else if (state === "!") survey.ignored.push(path);
      else {
        if (state[0] !== ".") survey.staged.push(path);
        if (state[1] !== ".") survey.modified.push(path);
      }
    }
    return survey;
  }

  /** Does a part of the next survey now, which holds until the index changes. Others may use git meanwhile. */
  async listAhead(): Promise<void> {
    await this.#list().catch(() => {});
  }

  /** Ends git's overlooking of these files. */
  async notice(paths: readonly string[]): Promise<void> {
    for (const flag of paths.length > 0 ? ["--no-assume-unchanged", "--no-skip-worktree"] : [])
      await this.git(["update-index", flag, "-z", "--stdin"], lines(paths));
  }

  /** The index's entry for each path. */
  async index(): Promise<Map<string, string>> {
    const entries = new Map<string, string>();
    for (const line of fields(await this.git(["ls-files", "-z", "--stage"]))) {
      const tab = line.indexOf("\t");
      entries.set(line.slice(tab + 1), line.slice(0, tab - 2));
    }
    return entries;
  }

  /** Drops all changes to tracked files. With a branch and a commit, the branch is first set to that commit. */
  switchTo({ branch, commit }: { branch?: string; commit?: string }): Promise<void> {
    return this.#checkOut(
      branch && commit ? ["--no-track", "-B", branch, commit] : branch ? [branch] : ["--detach", `${commit}`],
    );
  }

  /** Like `switchTo`, for a new branch. False, with no branch changed, if there is one of that name or git fails. */
  startBranch(branch: string, commit: string): Promise<boolean> {
    return this.#checkOut(["--no-track", "-b", branch, commit]).then(
      () => true,
      () => false,
    );
  }

  /** Goes on to a branch whose files it has already, and keeps what is not committed. */
  async attach(branch: string): Promise<void> {
    this.#forget(UNFINISHED_COMMANDS);
    await this.git(["checkout", "--quiet", branch, "--"]);
  }

  /** Moves to a commit of what the index holds, and ends the merge that made it. The branch stays where it is. */
  async detach(commit: string): Promise<void> {
    await this.git(["update-ref", "--no-deref", "HEAD", commit]);
    this.#forget(MERGE_STATE);
  }

  /** Moves the branch that it is on to a commit of what the index holds, and ends the merge that made it. */
  async advance(branch: string, from: string, to: string): Promise<void> {
    await this.branches.move(branch, from, to);
    this.#forget(MERGE_STATE);
  }

  /**
   * Adds these files, or their deletions. If that fails, it adds all that git does not ignore, and gives what git said
   * of the files that it could not add, or "".
   */
  async stage(paths: readonly string[]): Promise<string | null> {
    if (paths.length === 0) return null;
    const addAll = async (): Promise<string> => (await this.addAll()) ?? "";
    // A name that is not UTF-8 cannot be handed back to git.
    if (paths.some((path) => path.includes("\uFFFD"))) return addAll();
    const add = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
    return this.#keepingListing(add, paths).then(() => null, addAll);
  }

  /** Sets entries of the index, or with null removes them. No file changes. `anyId` shows how long an id is here. */
  async setEntries(entries: ReadonlyMap<string, string | null>, anyId: string): Promise<void> {
    const none = `0 ${"0".repeat(anyId.length)}`;
    const changes = [...entries].map(([path, entry]) => `${entry ?? none}\t${path}`);
    if (changes.length > 0) await this.git(["update-index", "--replace", "-z", "--index-info"], lines(changes));
  }

  /** Writes these files as the index has them. */
  async restore(paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await this.git(["checkout-index", "--force", "-u", "-z", "--stdin"], lines(paths));
  }

  /**
   * Like `save`, but it commits only what the index holds, and leaves the branch free for another worktree. `head` is
   * from a survey since which nothing else has run in the worktree.
   */
  async saveIndex(branch: string, message: string, head: Survey["head"]): Promise<SavedIndex> {
    const tip = head.branch === branch && !existsSync(join(this.locate(), "MERGE_HEAD")) ? head.commit : null;
    if (tip === null) {
      const saved = await this.commitIndex(branch, message);
      await this.detach(saved.commit);
      return saved;
    }
    const tree = (await this.#keepingListing(["write-tree"])).trim();
    const [made, differences] = await Promise.all([
      this.branches.commit(tree, [tip], message),
      this.differences(tip, tree),
    ]);
    const commit = differences.length > 0 ? made : tip;
    this.branches.unlock(branch);
    await this.leave(branch, tip, commit);
    return { commit, conflicts: [], head: tip, differences };
  }

  /** Like `detach`, and moves `branch` there too, only if it is still at `from`. */
  async leave(branch: string, from: string, to: string): Promise<void> {
    // Git refuses to change HEAD and the branch that it is on in one transaction.
    const updates = [`option no-deref\nupdate HEAD ${to}`, `update ${refOf(branch)} ${to} ${from}`];
    await this.git(["update-ref", "--stdin"], updates.map((update) => `start\n${update}\ncommit\n`).join(""));
    this.#forget(MERGE_STATE);
  }

  /**
   * The tree of `start` with those changed files that `takes` accepts. Null if there are none. It works on a copy of
   * the index, so others may use git in the worktree meanwhile.
   */
  async treeOfFiles(start: string, takes: (path: string) => boolean): Promise<string | null> {
    const index = join(this.locate(), `index-${randomUUID()}`);
    const git = (args: string[], input?: string): Promise<string> =>
      this.git(args, input, { variables: { GIT_INDEX_FILE: index } });
    try {
      cpSync(join(this.locate(), "index"), index, { preserveTimestamps: true });
      // A file that the worker added against the ignore rules is known only to the index.
      const added = await git(["diff-index", "--cached", "--name-only", "-z", "--diff-filter=A", start, "--"]);
      await git(["read-tree", "--reset", start]);
      const listed = await git(["ls-files", "-z", "--modified", "--deleted", "--others", "--exclude-standard"]);
      const paths = [...new Set(fields(added + listed))].filter((path) => !path.endsWith("/") && takes(path));
      if (paths.length === 0) return null;
      await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], lines(paths));
      return (await git(["write-tree"])).trim();
    } finally {
      rmSync(index, { force: true });
    }
  }

  /**
   * Where its `HEAD` has been, newest first. `how` is git's account, such as "commit: Add a" or "reset: moving to…".
   * It may give none if all were checkouts, which spares most tasks a process.
   */
  async movesOfHead(): Promise<{ commit: string; tree: string; how: string }[]> {
    const log = join(this.locate(), "logs", "HEAD");
    if (existsSync(log) && !/\t(?!checkout: )./.test(readFileSync(log, "latin1"))) return [];
    return fields(await this.git(["log", "--walk-reflogs", "-z", "--format=%H %T %gs", "HEAD", "--"])).map((entry) => {
      const [commit = "", tree = "", ...how] = entry.split(" ");
      return { commit, tree, how: how.join(" ") };
    });
  }

  /** Call it only while it is on no branch. */
  async forgetMoves(): Promise<void> {
    await this.git(["reflog", "expire", "--expire=all", "HEAD"]);
  }

  /** Whether a merge of `commit` is under way or has been committed. */
  async holdsMergeOf(commit: string): Promise<boolean> {
    const [head, merging] = await this.resolve(["HEAD", "MERGE_HEAD"]);
    return merging === commit || (Boolean(head) && this.branches.isAncestor(commit, `${head}`));
  }

  /** A branch's commit and tree, and its commit's message. Null if there is no such branch. */
  async readBranch(branch: string): Promise<{ commit: string; tree: string; message: string } | null> {
    const answer = await this.git(["cat-file", "--batch"], `${refOf(branch)}\n`);
    const [, commit, tree = "", message = ""] = /^(\w+) commit \d+\ntree (\w+)\n.*?\n\n(.*)/s.exec(answer) ?? [];
    return commit ? { commit, tree, message } : null;
  }

  async differences(from: string, to: string): Promise<Difference[]> {
    const format = ["-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none"];
    const parts = fields(await this.git(["diff-tree", ...format, from, to, "--"]));
    const entry = (mode?: string, id?: string): string | null => (mode === "000000" ? null : `${mode} ${id}`);
    return parts.flatMap((part, at) => {
      if (at % 2) return [];
      const [oldMode, newMode, oldId, newId] = part.slice(1).split(" ");
      return { path: parts[at + 1] ?? "", before: entry(oldMode, oldId), after: entry(newMode, newId) };
    });
  }

  /** A file's bytes as a checkout of `commit` would write them. */
  readFile(commit: string, path: string): Promise<Buffer> {
    return this.gitBytes(["cat-file", "--filters", `${commit}:${path}`]);
  }

  async #checkOut(target: readonly string[]): Promise<void> {
    this.unlock();
    this.#forget(UNFINISHED_COMMANDS);
    // Once HEAD has a reflog, git adds to it whatever the user's settings say.
    const settings = ["-c", "checkout.workers=0", "-c", "core.logAllRefUpdates=true"];
    await this.git([...settings, "checkout", "--quiet", "--force", ...target, "--"]);
  }

  async #list(): Promise<Listing> {
    const stamp = this.#indexStamp();
    if (this.#listing?.stamp === stamp) return this.#listing;
    const listing: Listing = { stamp, folders: new Set([""]), overlooked: [], submodules: [] };
    for (const entry of fields(await this.git(["ls-files", "-z", "-v", "--stage"]))) {
      const path = entry.slice(entry.indexOf("\t") + 1);
      if (entry[0] !== "H" && entry[0] !== "M") listing.overlooked.push(path);
      if (entry.startsWith("160000", 2)) listing.submodules.push(path);
      addFoldersOf(path, listing.folders);
    }
    this.#listing = listing;
    return listing;
  }

  /** Runs a command that rewrites the index, and adds no more to it than the files that it is given. */
  async #keepingListing(args: readonly string[], files: readonly string[] = []): Promise<string> {
    const listing = this.#listing?.stamp === this.#indexStamp() ? this.#listing : undefined;
    const output = await this.git(args, lines(files));
    if (listing?.overlooked.length === 0) {
      for (const path of files) addFoldersOf(path, listing.folders);
      listing.stamp = this.#indexStamp();
    }
    return output;
  }

  /** Git never changes the index in place, but puts a new file there. */
  #indexStamp(): string {
    const stats = lstatSync(join(this.locate(), "index"), { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  }

  #forget(names: readonly string[]): void {
    for (const name of names) rmSync(join(this.locate(), name), { recursive: true, force: true });
  }
}

function addFoldersOf(path: string, folders: Set<string>): void {
  for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
