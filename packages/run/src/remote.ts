import type { AttemptRequest, AttemptWatch } from "./jobs/attempt.ts";
import type { Declares } from "./jobs/scope.ts";
import type { AttemptResult } from "./loop/jobs.ts";
import type { RunAgent, RunLogEvent } from "./state/events.ts";
import type { RunState } from "./state/state.ts";
import type { Workspace } from "./workspace/index.ts";

/** A project's workers on other machines, and the git remote by which commits reach them. */
export interface RemoteWorkers {
  /** The names of the agents that are there at this moment. */
  agents(): Promise<string[]>;
  /** The remote's branches that are `folder` or lie below it. */
  branchesUnder(folder: string): Promise<string[]>;
  /** Brings this clone's branches of a run up to what the remote has. */
  restore(run: RunState): Promise<void>;
  /** Before a run starts. It rejects if the remote does not take the push. */
  pushBranch(run: Pick<RunState, "name" | "branch" | "tip">): Promise<void>;
  join(run: RunState, tools: RemoteRunTools): Promise<RemoteRun>;
}

export interface RemoteRunTools {
  workspace: Workspace;
  /** Gets each task's log, prompt and decisions, as if it had been done here. */
  runFolder: string;
  timeout: number | undefined;
  declares: Declares;
  /** Whether a task has a box or a status in one of the project's files. */
  hasBox(task: string): boolean;
  /** Told of all the agents that are there, at first and after each change. */
  onAgents(agents: RunAgent[]): void;
}

/** One run's use of the workers. */
export interface RemoteRun {
  /** `here` makes the attempt on this machine. It is null for a worker's agent. */
  attempt(
    request: AttemptRequest,
    watch: AttemptWatch,
    here: (() => Promise<AttemptResult>) | null,
  ): Promise<AttemptResult>;
  /** Settles once the remote has the run's branch at `tip`, or `signal` has ended the wait for that. */
  onLanded(tip: string, signal: AbortSignal): Promise<void>;
  onEvent(event: RunLogEvent, run: RunState): void;
  /** `ended` is the run at its end, or null if this process lost it. */
  leave(ended: RunState | null): Promise<void>;
}
