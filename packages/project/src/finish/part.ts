import type { Context } from "../context.ts";

export interface PullRequestText {
  run: string;
  branch: string;
  title: string;
  /** Markdown. */
  body: string;
}

export interface PullRequestOptions {
  /** Default: the one that git pushes to, else `origin`, else the only one. */
  remote?: string | undefined;
  /** The branch to merge into. Default: the one checked out, if the remote has it, else the repository's default. */
  base?: string | undefined;
}

export interface PullRequestPlan extends PullRequestText {
  remote: string;
  base: string | null;
  /** The tip that is pushed. */
  commit: string;
  /** The files of a draft that is committed on the branch and not in the checkout. Git does not pull over them. */
  draft?: string[];
}

export interface OpenedPullRequest {
  url: string;
  /** False if there was one already, which now has the new text. */
  created: boolean;
}

/** What an ended run leaves, and what of it can go. */
export interface RunLeftovers {
  run: string;
  worktrees: string[];
  /** Names in the run's folder. */
  logs: string[];
  branches: { name: string; commit: string }[];
  kept: { name: string; reason: string }[];
}

export interface RunCleanPlan {
  planId: string;
  runs: RunLeftovers[];
}

export interface FinishPart {
  /** The text of a pull request for a run. Default: the latest. */
  finish(run?: string): Promise<PullRequestText>;
  /** Checks that the run's branch can be offered. It sends nothing. */
  planPullRequest(run?: string, options?: PullRequestOptions): Promise<PullRequestPlan>;
  /** Pushes the branch, and opens or updates its pull request with `gh`. */
  openPullRequest(plan: PullRequestPlan): Promise<OpenedPullRequest>;
  planRunClean(): Promise<RunCleanPlan>;
  /** Removes what the plan names. `undo` brings the logs and branches back; the worktrees held nothing of their own. */
  cleanRuns(plan: RunCleanPlan, options?: { expect?: string | undefined }): Promise<{ operation: string | null }>;
}

export function finishPart(context: Context): FinishPart {
  return {
    finish: async (run) => (await import("./describe-run.ts")).describeRun(context, run),
    planPullRequest: async (run, options = {}) =>
      (await import("./pull-request.ts")).planPullRequest(context, run, options),
    openPullRequest: async (plan) => (await import("./pull-request.ts")).openPullRequest(context, plan),
    planRunClean: async () => (await import("./plan-clean.ts")).planRunClean(context),
    cleanRuns: async (plan, options = {}) => (await import("./clean.ts")).cleanRuns(context, plan, options),
  };
}
