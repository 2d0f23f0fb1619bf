import type { Repository } from "@squad/git";
import type { TeamStore } from "@squad/registry";
import type { Worker } from "@squad/run";
import type { AttemptTools, WorkspaceOptions } from "@squad/run/internal";

/** What came of a job. `late` is one that had been given to another agent by the time it ended. */
export type JobOutcome = "delivered" | "unfinished" | "late";

export interface ServedJob {
  run: string;
  task: string;
  agent: string;
  outcome: JobOutcome;
  /** Where its work is on the remote. Null if there is none, or it could not be pushed. */
  ref: string | null;
}

export type WorkerEvent =
  | { type: "ready"; agents: string[] }
  | { type: "job-started"; run: string; task: string; agent: string; title: string }
  | ({ type: "job-ended" } & ServedJob);

export interface WorkerSummary {
  agents: string[];
  jobs: ServedJob[];
}

export interface ServeOptions
  extends Pick<WorkspaceOptions, "worktreesFolder" | "install" | "installInputs" | "setup"> {
  store: TeamStore;
  repository: Repository;
  /** The name of the git remote. */
  remote: string;
  /** For logs, copies, and what is known of the worktrees. */
  folder: string;
  agents: readonly string[];
  worker: Worker;
  declares: AttemptTools["declares"];
  ownBoxOf(task: { id: string; title: string }): AttemptTools["ownBox"];
  /** Ends after this many milliseconds with no job. Default: never. */
  idle?: number | undefined;
  /** Interrupts the agents. Their work is pushed, and their tasks go to others. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: WorkerEvent) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}
