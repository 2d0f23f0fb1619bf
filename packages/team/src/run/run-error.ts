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
  | "run-record-unreadable";

/** A run could not start. No worker has run. */
export class RunError extends SquadError<RunErrorCode> {
  override readonly name = "RunError";
}
