import type { Repository } from "@squad/git";
import type { Budget, Cause, RememberedOptions, RunLogEvent, RunState, Worker, WorkUsage } from "@squad/run";

/** Where a project's runs live. */
export interface RunPlaces {
  repository: Repository;
  /** For each run's logs, prompts and copies. All worktrees of the project share it. */
  runsFolder: string;
  /** Those of the repository's other projects, whose runs share the names of branches with this one's. */
  otherRunsFolders?: readonly string[] | undefined;
  /** For the tasks' worktrees. Git must ignore it. */
  worktreesFolder: string;
  /** @internal Makes the worktrees under the user's state folder, and not in `worktreesFolder`. */
  usesStateFolder?: boolean | undefined;
  /** Keeps other runs from starting at the same time, also across processes. Gives the function that lets them. */
  takeLock(): Promise<() => void>;
  /** @internal Gives the commit at which a new branch for these targets is cut: `head`, or one on top of it. */
  startFrom?: ((head: string, targets: readonly string[]) => Promise<string>) | undefined;
  /** Adds the notes in a project folder's `.squad/decisions/inbox/` to its decision log. */
  mergeDecisions?: ((folder: string) => Promise<unknown>) | undefined;
}

export interface RunOptions {
  /** Called once, and only if there is work to do. */
  worker(): Worker | Promise<Worker>;
  /** Default: the idle agents, else four named `worker-1` to `worker-4`. */
  agents?: readonly string[] | undefined;
  /** @internal With no `agents`: the lead and the reviewer build nothing, workers make the team up to four, and routes bind. */
  fillsTeam?: boolean | undefined;
  /** @internal Told who will work, before anything starts. It may refuse by throwing. */
  checkAgents?: ((agents: readonly string[]) => void) | undefined;
  /** A shell command that runs in a new worktree, and again when one of `installInputs` has changed. */
  install?: string | undefined;
  /** Globs. Default: the usual manifests and lockfiles. */
  installInputs?: readonly string[] | undefined;
  /** A shell command that prepares a worktree for each task and each verify. */
  setup?: string | undefined;
  /** A shell command that must pass on the merged result. */
  verify?: string | undefined;
  /** How often a task goes back to its worker. Default: 1. */
  retries?: number | undefined;
  /** Milliseconds for each attempt, and for each `setup` and `verify`. Default: no limit. */
  timeout?: number | undefined;
  /** Refuse any change to a file that the task does not declare. */
  strictScope?: boolean | undefined;
  /** The most tasks that are verified together. Default: no limit. */
  batch?: number | undefined;
  /** How many delivered and unverified prerequisites a task may start on. Default: 0. */
  ahead?: number | undefined;
  /** Milliseconds to wait, from the last delivery, for a person or for a limit to lift. Default: 0. */
  wait?: number | undefined;
  /** No attempt starts once this much has been used. */
  budget?: Budget | undefined;
  /** Who must approve each task before it is queued. */
  review?: "me" | Reviewer | undefined;
  /** @internal Kept with the run, for the caller to read when it is resumed. It must hold no secret. */
  remembered?: RememberedOptions | undefined;
  /** @internal For the prompt: an agent's charter, and the team's active decisions. */
  guidance?: ((agent: string) => Promise<{ charter: string | null; decisions: string | null }>) | undefined;
  /** Go on with the latest run of these targets, or with no targets, the latest of all. */
  resume?: boolean | undefined;
  /** Stops the workers. Their work is committed, and the result still comes. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: RunEvent) => void) | undefined;
  /** Told of each event of the run's log, with the run just after it. */
  onLogEvent?: ((event: RunLogEvent, run: RunState) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

export interface Reviewer {
  /** Called once, and only if there is work to do. */
  worker(): Worker | Promise<Worker>;
  /** The one agent that reviews. Default: as many at once as there are agents, up to four. */
  agent?: string | undefined;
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
  /** Null if it merged. */
  cause: Cause | null;
  /** What its worker asks, while that has no answer. */
  question: string | null;
  /** The worker's final answer, or its last lines. */
  summary: string | null;
  /** Files under a declared path that no branch holds, as git ignores them. The run's folder has copies. */
  ignored: string[];
  usage: WorkUsage | null;
  /** What else a person should know, such as that it changed nothing. */
  notes: string[];
}

export interface RunResult {
  /** Null if there was nothing that could be started. */
  branch: string | null;
  /** The commit that the branch was cut from. */
  base: string | null;
  tasks: TaskOutcome[];
  interrupted: boolean;
  /** The open tasks that were added for work that the workers found. `task` is the one that found it. */
  followUps: { id: string | null; title: string; task: string }[];
  usage: WorkUsage | null;
  /** The files of a draft that the branch has and the checkout has not committed. Git does not merge over them. */
  draft?: string[];
}
