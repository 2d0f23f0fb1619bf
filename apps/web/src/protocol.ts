// What the server sends the live page. Both come from one build, so none of this is promised to anyone else.
import type { TidyPlan } from "@squad/hygiene";
import type { RunLogEvent, RunState, RunStatus } from "@squad/run";

export interface Failure {
  code: string;
  message: string;
}

export interface ListedRun {
  name: string;
  status: RunStatus;
}

export interface RunNews {
  /** Newest first. */
  runs: ListedRun[];
  /** Names this list of runs, so that the server can tell when the page has another. */
  listId: string;
  /** The runs that the page should show and had no cursor for. */
  states: RunState[];
  /** What has happened since each cursor. */
  events: { run: string; events: RunLogEvent[] }[];
}

/** Whole lines from a task's log. Places are in bytes. */
export interface LogWindow {
  text: string;
  start: number;
  end: number;
  size: number;
}

export interface SpecText {
  /** The Markdown files of the bundle, or only the one that was asked for. */
  files: string[];
  path: string;
  text: string;
}

/** As `squad tidy --include` and `--older-than`. */
export type TidyWishes = { include?: "abandoned" | undefined; olderThan?: string | undefined };

export type ShownPlan = Pick<TidyPlan, "items" | "mend" | "planId">;

export interface Tidied extends Pick<TidyPlan, "operation" | "failed"> {
  /** How many items were to be archived or removed. */
  planned: number;
}
