import type { Repository } from "@squad/git";
import type { Worker } from "@squad/run";

/** Where a project's runs live. */
export interface RunPlaces {
  repository: Repository;
  /** For each run's record and logs. All worktrees of the project share it. */
  runsFolder: string;
  /** Those of the repository's other projects, whose runs share the names of branches with this one's. */
  otherRunsFolders?: readonly string[] | undefined;
  /** For the tasks' worktrees. Git must ignore it. */
  worktreesFolder: string;
  /**
   * Keeps other runs of the project out, also across processes, and gives the function that lets them in again.
   * A run that holds it takes whatever an earlier one left open for abandoned.
   */
  takeLock(): Promise<() => void>;
  /** Adds the notes in a project folder's `.squad/decisions/inbox/` to its decision log. */
  mergeDecisions?: ((folder: string) => Promise<unknown>) | undefined;
}

export interface RunOptions {
  /** Called once, and only if there is work to do. */
  worker(): Worker | Promise<Worker>;
  /** Default: the idle agents, else four named `worker-1` to `worker-4`. */
  agents?: readonly string[] | undefined;
  /** A shell command that prepares each worktree. */
  setup?: string | undefined;
  /** A shell command that must pass on the merged result. */
  verify?: string | undefined;
  /** How often a task goes back to its worker. Default: 1. */
  retries?: number | undefined;
  /** Milliseconds for each attempt, and for each `setup` and `verify`. Default: no limit. */
  timeout?: number | undefined;
  /** Refuse any change to a file that the task does not declare. */
  strictScope?: boolean | undefined;
  /** Go on with the latest run of these targets, or with no targets, the latest of all. */
  resume?: boolean | undefined;
  /** Stops the workers. Their work is committed, and the result still comes. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: RunEvent) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

export type TaskStage = "preparing" | "working" | "queued" | "verifying" | "sent-back";

export type RunEvent =
  | { type: "started"; branch: string; agents: string[]; total: number; merged: number }
  | { type: "stage"; task: string; title: string; agent: string; stage: TaskStage; attempt: number; reason?: string }
  | { type: "output"; task: string; agent: string; line: string }
  | { type: "ended"; outcome: TaskOutcome };

export interface TaskOutcome {
  id: string;
  title: string;
  agent: string | null;
  status: "merged" | "failed" | "blocked";
  reason: string | null;
  /** The branch that holds unmerged work. */
  branch: string | null;
  /** The merge, on the run's branch. */
  commit: string | null;
  /** Changed files that the task does not declare. */
  drift: string[];
  /** Relative to the project root. */
  log: string | null;
}

export interface RunResult {
  /** Null if there was nothing that could be started. */
  branch: string | null;
  /** The commit that the branch was cut from. */
  base: string | null;
  tasks: TaskOutcome[];
  interrupted: boolean;
}

/** A task as a run needs it. */
export interface RunTask {
  id: string;
  title: string;
  description: string;
  /** Who gets it if free. */
  agent: string | null;
  files: string[];
  dependsOn: string[];
  spec: string | null;
  /** The id of its box, if `spec` is a task list. */
  box: string | null;
}
