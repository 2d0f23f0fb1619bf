import type { WorkActivity, Worker, WorkUsage } from "@squad/run";
import type { Plan } from "@squad/team";
import type { Context } from "../context.ts";

export interface DraftOptions {
  /** An agent program, as for `--with`. Default: `team.program`. */
  program?: string | undefined;
  /** A command line that does the drafting. */
  exec?: string | undefined;
  /** A caller's own, in place of both. */
  worker?: Worker | undefined;
  /** For each call of the agent: milliseconds, or a duration such as `20m`. */
  timeout?: string | number | undefined;
  /** Also rewrites files that exist: as the last draft of this list proposed, or else as a new one does. */
  apply?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** Gets null once the agent has ended. */
  onActivity?: ((activity: WorkActivity | null) => void) | undefined;
}

export interface DraftResult {
  /** What to plan or run: the draft's folder, or the list if it has no folder of its own. */
  path: string;
  /** For `undo`. Null if nothing was written. */
  operation: string | null;
  /** Of the list as drafted, for a team of any size. */
  plan: Plan;
  written: string[];
  /** Changes to files that exist, which wait for `apply`. */
  proposed: { path: string; diff: string }[];
  usage: WorkUsage | null;
}

export interface DraftPart {
  /** Has an agent write a spec and its tasks from an idea, or the tasks of a spec, or complete a list. */
  draft(ideaOrPath: string, options?: DraftOptions): Promise<DraftResult>;
}

export function draftPart(context: Context): DraftPart {
  return { draft: async (given, options = {}) => (await import("./draft.ts")).draft(context, given, options) };
}
