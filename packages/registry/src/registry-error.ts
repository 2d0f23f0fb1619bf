import { SquadError } from "@squad/errors";

export type RegistryErrorCode =
  | "store-damaged"
  | "store-too-new"
  | "store-busy"
  | "store-unavailable"
  | "store-unconfirmed"
  | "store-limit"
  | "store-moved"
  | "bad-store-url"
  | "cannot-move"
  | "beads-unreadable"
  | "beads-invalid";

/** A store or a beads file cannot be used. The message gives the file or server, the cause and the fix. */
export class RegistryError extends SquadError<RegistryErrorCode> {
  override readonly name = "RegistryError";
}
