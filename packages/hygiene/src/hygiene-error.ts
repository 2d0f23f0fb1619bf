import { SquadError } from "@squad/errors";

export type HygieneErrorCode =
  | "bad-duration"
  | "bad-glob"
  | "bad-option"
  | "bad-path"
  | "bad-threshold"
  | "bad-ref"
  | "cannot-archive"
  | "changed-meanwhile"
  | "no-such-spec"
  | "no-specs-folder"
  | "too-many-pairs"
  | "unknown-plan"
  | "unreadable-file"
  | "unreadable-redirects";

/** The request cannot be met as given. Nothing has changed, and the message says how to put it right. */
export class HygieneError extends SquadError<HygieneErrorCode> {
  override readonly name = "HygieneError";
}
