import { SquadError } from "@squad/errors";

export type FinishErrorCode =
  "no-such-run" | "nothing-merged" | "no-remote" | "gh-missing" | "push-failed" | "gh-failed" | "plan-changed";

/** Only with `gh-failed` has anything changed: the branch is pushed. */
export class FinishError extends SquadError<FinishErrorCode> {
  override readonly name = "FinishError";
}
