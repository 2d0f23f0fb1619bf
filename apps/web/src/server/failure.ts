import { isSquadError, messageOf } from "@squad/errors";
import type { Failure } from "../protocol.ts";

export function failureOf(error: Error): Failure {
  if (isSquadError(error)) return { code: error.code, message: error.message };
  // The command loads its parts on first use, and a new install replaces them under a server that is running.
  if ("code" in error && error.code === "MODULE_NOT_FOUND")
    return { code: "updated", message: "A part of Squad is gone, as after an update. Start squad ui again." };
  return { code: "internal", message: messageOf(error) };
}
