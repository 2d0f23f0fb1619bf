import type { WorkerEvent, WorkerSummary } from "@squad/remote";
import type { Context } from "../context.ts";

export interface WorkForRunsOptions {
  /** `claude`, `codex`, `copilot` or `gemini`. Default: the config's. */
  program?: string | undefined;
  /** A shell command that does each task, in place of a program. */
  exec?: string | undefined;
  /** Default: one, named after this machine. */
  agents?: readonly string[] | undefined;
  /** The git remote that the runs use. Default: `origin`. */
  remote?: string | undefined;
  /** Ends after this long with no task, such as `5m`. Default: never. */
  idle?: string | undefined;
  /** Lets the program run any command. */
  allowShell?: boolean | undefined;
  /** Stops the agents. Their work is pushed, and their tasks go to others. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: WorkerEvent) => void) | undefined;
}

export interface RemotePart {
  /** Does tasks in this clone for the project's runs on other machines. It needs the team store on PostgreSQL. */
  workForRuns(options?: WorkForRunsOptions): Promise<WorkerSummary>;
}

export function remotePart(context: Context): RemotePart {
  return { workForRuns: async (options = {}) => (await import("./work-for-runs.ts")).workForRuns(context, options) };
}
