/** What a model used. `costUsd` is null where the program gives no cost. */
export interface WorkUsage {
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

/** What an agent is doing just now, in one line: a tool call, its own words, or a wait for its model. */
export interface WorkActivity {
  kind: "tool" | "message" | "retry";
  text: string;
}

/** One attempt at one task. */
export interface Assignment {
  task: string;
  agent: string;
  /** The project's folder inside the task's own worktree. The worker changes nothing outside it, and need not commit. */
  folder: string;
  /** All that the worker needs to know: the task, its spec, its files, and why the last attempt was sent back. */
  prompt: string;
  /** A file that holds the prompt, outside the worktree. */
  promptFile: string;
  /** What a command line is run with: this process's variables, Squad's own, and none that aim git elsewhere. */
  environment?: NodeJS.ProcessEnv;
  /** Counts from 1. A later attempt finds the earlier one's work in `folder`. */
  attempt: number;
  /** A session that this worker named earlier, in the same folder, to go on in. */
  session?: string | undefined;
  /** Aborted on a timeout, on Ctrl-C, and when a person stops or interrupts the task. */
  signal: AbortSignal;
  /** Adds to the task's log. The last line is shown as the agent's progress. */
  onOutput(text: string): void;
  onActivity?(activity: WorkActivity): void;
  /** Names the session as soon as it is known, so that it outlasts an abort or a kill. */
  onSession?(session: string): void;
}

/** What a worker may add to either outcome. */
export interface WorkDetails {
  /** Its final answer, or the end of its standard output. Markers are read from this, else from all that it logged. */
  answer?: string | undefined;
  /** Of this attempt alone, not of the whole session. */
  usage?: WorkUsage | undefined;
}

/** The allowance is spent. `resetAt` is an ISO time, or null where the program gives none. */
export interface UsageLimit {
  resetAt: string | null;
}

export type WorkResult =
  ({ ok: true } & WorkDetails) | ({ ok: false; message: string; limit?: UsageLimit | undefined } & WorkDetails);

/**
 * Whatever does the tasks of a run. Decisions that it leaves as files in the folder's `.squad/decisions/inbox/` are
 * committed when the task merges.
 */
export interface Worker {
  /**
   * Called for several agents at once, but for each agent once at a time. It settles only when nothing is writing to
   * the folder any more, and soon after an abort. A rejection counts as a failed attempt.
   */
  work(assignment: Assignment): Promise<WorkResult>;
  /** The program that does this agent's work. Agents of one program share its limit. Default: all share one. */
  programOf?(agent: string): string;
}
