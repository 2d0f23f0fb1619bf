import { SquadError } from "@squad/errors";

/** A project cannot be set up, added to or migrated as asked. Nothing was changed. */
export class ScaffoldError extends SquadError {
  override readonly name = "ScaffoldError";
}
