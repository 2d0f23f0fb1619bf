import { SquadError } from "@squad/errors";

export type UndoErrorCode =
  | "plan-changed"
  | "nothing-to-undo"
  | "no-such-operation"
  | "already-undone"
  | "other-worktree"
  | "outside-project"
  | "trash-unwritable"
  | "trash-damaged"
  | "trash-too-new";

/** The request was refused as a whole, and no file has changed. */
export class UndoError extends SquadError<UndoErrorCode> {
  override readonly name = "UndoError";
}
