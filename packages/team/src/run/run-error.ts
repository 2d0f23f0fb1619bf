import { SquadError } from "@squad/errors";

export type RunErrorCode =
  | "no-repository"
  | "no-commits"
  | "unclean-checkout"
  | "run-in-progress"
  | "no-run-to-resume"
  | "prerequisite-not-merged"
  | "task-list-changed"
  | "no-free-agent"
  | "no-worker"
  | "branch-unavailable"
  | "run-record-unreadable"
  | "run-taken-over"
  | "no-such-run"
  | "bad-run-option";

/** A run could not start, go on or be found. */
export class RunError extends SquadError<RunErrorCode> {
  override readonly name = "RunError";
}
