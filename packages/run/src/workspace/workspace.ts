import type { Branches, Repository } from "@squad/git";

// Paths of files are relative to the project's folder, with `/`. One above it starts with `../`. Commits are full ids.

export interface WorkspaceOptions {
  repository: Repository;
  /** Those of `repository`, if they are open already. */
  branches?: Branches | undefined;
  /** The run's name. */
  run: string;
  /** The run's own folder, which holds what is known of its worktrees. */
  runFolder: string;
  /** Where worktrees are made. Default: under the user's state folder. */
  worktreesFolder?: string | undefined;
  install?: string | undefined;
  /** Globs of the files whose change makes `install` run again. Default: the well-known manifests and lockfiles. */
  installInputs?: readonly string[] | undefined;
  setup?: string | undefined;
  /** Milliseconds for each run of install, setup and verify. */
  timeout?: number | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/** A task as git and the disk know it. */
export interface TaskPlace {
  id: string;
  branch: string;
  /** Its copies go to `<stem>.ignored/`, `<stem>.refused/` and `<stem>.decisions/`. An absolute path. */
  stem: string;
  /** The paths and globs that it declares. */
  files: readonly string[];
}

export interface CommandWatch {
  /** An abort ends the command, and the call rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  onStep?: ((step: CommandFailure["step"]) => void) | undefined;
  onOutput?: ((text: string) => void) | undefined;
}

export interface CommandFailure {
  step: "install" | "setup" | "verify";
  /** Goes on from "The setup command ", as in "exited with status 1." */
  cause: string;
  /** The end of what it printed, not masked. */
  output: string;
}

export type Beginning =
  /** `conflicts` are the worker's to resolve, and `unmarked` those of them that hold no markers. */
  | {
      kind: "ready";
      continues: boolean;
      conflicts: string[];
      unmarked: string[];
      setupFailure: CommandFailure | null;
      notes: string[];
    }
  /** The commits to build on conflict with each other, so the task has to wait until they have merged. */
  | { kind: "bases-conflict"; files: string[] };

/** Null where there is no such file, or a link leads elsewhere. */
export type FileReader = (file: string) => Buffer | null;

export interface FileContent {
  path: string;
  bytes: Uint8Array;
}

export interface SaveOptions {
  message: string;
  /** Gives the edits that take back a worker's tick of its own box. It may be called more than once. */
  ownBox?: ((before: FileReader, after: FileReader, isChanged: (file: string) => boolean) => FileContent[]) | undefined;
}

/** Why saved work cannot merge as it is. `unmarked` is a conflict with no markers, in a file not written since. */
export interface Obstacle {
  kind: "unreadable" | "submodule" | "nested-repository" | "markers" | "unmarked";
  files: string[];
  /** What git said, if anything. */
  output: string;
}

export interface SavedWork {
  /** The tip of the task's branch. */
  commit: string;
  /** All that the task builds on. Its own work is the difference from this to `commit`. */
  base: string;
  changed: string[];
  /** Whether this attempt wrote anything at all, ignored files and decisions included. */
  wrote: boolean;
  /** Files under a declared path that no commit holds, as git ignores them. There are copies in `<stem>.ignored/`. */
  ignored: string[];
  obstacle: Obstacle | null;
  /** Sentences for the summary: the user's checkout changed, a link was left out, and the like. */
  notes: string[];
}

/** An agent's worktree. Call `begin`, let the worker work, and always call `save`. Calls must not overlap. */
export interface AgentWorktree {
  /** The project's folder in it. */
  readonly folder: string;
  /** This process's variables with `SQUAD_ROOT`, `SQUAD_RUN` and `SQUAD_SLOT`, and none that aim git elsewhere. */
  environment(): NodeJS.ProcessEnv;
  /**
   * Checks the task's branch out, cutting it if it is new, and merges `onto` in: the run's tip, then any unverified
   * prerequisites. Runs install and setup where they are due, each twice if it fails. `under` is all that the branch was
   * ever built on. What `onto` lacks of that is taken out of the branch.
   */
  begin(task: TaskPlace, onto: readonly string[], watch?: CommandWatch, under?: readonly string[]): Promise<Beginning>;
  /** Commits what the worker left, unsigned. Rejects with `worktree-vanished` if the folder is gone. */
  save(options: SaveOptions): Promise<SavedWork>;
  /**
   * While the worker writes: a commit of what `save` would commit, on top of where the attempt began. It moves no
   * branch and changes no file. Null if nothing has changed.
   */
  snapshot(): Promise<string | null>;
  /** After `save`: makes these files as they are in `base`, and keeps copies in `<stem>.refused/`. */
  putBack(files: readonly string[]): Promise<SavedWork>;
}

export interface StackEntry {
  task: string;
  /** From `Workspace.deliver`. */
  commit: string;
  /** As for `AgentWorktree.begin`. */
  under?: readonly string[] | undefined;
  message: string;
  /** Ticks boxes and adds decisions in the merged files. What it changes goes into the task's merge commit. */
  edit?: ((files: MergedFiles) => Promise<void> | void) | undefined;
}

export interface MergedFiles {
  /** Writes the files that `edits` gives, except where a link leads elsewhere. */
  rewrite(edits: (read: FileReader) => FileContent[]): void;
  /** Hands the notes in `<stem>.decisions/`, if any, to `merge`. Warns where they cannot be committed. */
  addDecisions(stem: string, merge: ((folder: string) => Promise<unknown>) | undefined): Promise<void>;
}

export interface Stack {
  /** One merge commit for each task, each on top of the one before. */
  merged: { task: string; commit: string }[];
  /**
   * The entries that were left out, and so were those that build on one of them, which have `after`. One with neither
   * `files` nor `after` holds work of others that has been rewritten or dropped.
   */
  conflicts: { task: string; files: string[]; after: string | null }[];
}

/** The queue's worktree. Calls take turns. */
export interface QueueWorktree {
  /** Moves no branch. The commits are signed where git is set to sign. */
  stack(tip: string, entries: readonly StackEntry[]): Promise<Stack>;
  /**
   * Runs install, setup and `command` on a clean checkout of the tree of `commit`, with `tip` as `HEAD^`. With `commit`
   * equal to `tip`, that checks the base. Null if all pass.
   */
  verify(
    what: { tip: string; commit: string; tasks: readonly string[]; command: string },
    watch?: CommandWatch,
  ): Promise<CommandFailure | null>;
  /** Moves the run's branch, only if it is still at `from`. */
  land(from: string, to: string): Promise<void>;
}

/** A prepared checkout whose changes are dropped. */
export interface ScratchCheckout {
  folder: string;
  environment: NodeJS.ProcessEnv;
  setupFailure: CommandFailure | null;
}

/** All that one run does with git and the disk. */
export interface Workspace {
  /**
   * Creates the run's branch at `base` if there is none, and keeps others from checking it out. Install starts in the
   * background if `verifies`. Rejects with `unclean-checkout` or `branch-unavailable`.
   */
  openQueue(options: { branch: string; base: string; verifies: boolean }): Promise<QueueWorktree>;
  /** The same for each call with a name. Nothing is made before its first `begin`. */
  agent(name: string): AgentWorktree;
  /** Gives the commit to queue and to build on: the branch's tip, once signed if git is set to sign. */
  deliver(task: TaskPlace, commit: string): Promise<string>;
  /** For a reviewer or a drafter. The worktree is used again by later calls. */
  withScratch<T>(commit: string, use: (checkout: ScratchCheckout) => Promise<T>, watch?: CommandWatch): Promise<T>;
  /** Deletes each task's branch if `merge` holds all of it, and else warns. */
  retire(tasks: readonly Pick<TaskPlace, "id" | "branch">[], merge: string): Promise<void>;
  /** Commits what a killed run left in its worktrees, once its workers have ended, and removes them. Call it first. */
  recover(firstRelease?: FirstReleaseRun): Promise<void>;
  /** Saves what is unsaved and removes the worktrees. False if one is kept, as it holds what no branch does. */
  close(): Promise<boolean>;
}

/** What the first release's record says of a run that is still open. */
export interface FirstReleaseRun {
  branch: string;
  base: string;
  /** The absolute paths of its `hold` and `merge` worktrees. */
  own: string[];
  tasks: { task: TaskPlace; worktree: string; state: "working" | "disposable" }[];
}
