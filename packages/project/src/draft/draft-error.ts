import { SquadError } from "@squad/errors";

export type DraftErrorCode =
  "bad-input" | "no-repository" | "no-worker" | "draft-outdated" | "draft-unreadable" | "draft-failed";

/** With `draft-failed` the agent ran and gave no usable list. With any other code it did not run. */
export class DraftError extends SquadError<DraftErrorCode> {
  override readonly name = "DraftError";
}
