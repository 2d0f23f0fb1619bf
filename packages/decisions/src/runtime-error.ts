import { SquadError } from "@squad/errors";

export type RuntimeErrorCode =
  "bad-request" | "bad-decision" | "unknown-agent" | "no-login" | "no-sdk" | "damaged-file" | "newer-format" | "busy";

/** Nothing was done, and the message says why and what to do. `@squad/runtime` throws and exports this class too. */
export class RuntimeError extends SquadError<RuntimeErrorCode> {
  override readonly name = "RuntimeError";
}
