import { isSquadError, SquadError } from "@squad/errors";

/** The command line asks for something that cannot be done. */
export class UsageError extends SquadError<"usage"> {
  override readonly name = "UsageError";

  constructor(message: string) {
    super("usage", message);
  }
}

/** The request was valid and the answer is no, as for a claim that someone else won. */
export class Refusal extends SquadError {
  override readonly name = "Refusal";
}

interface Failure {
  code: string;
  message: string;
  exitCode: 1 | 2;
}

const SYSTEM_FIXES: Record<string, string> = {
  EACCES: "Check its permissions.",
  EPERM: "Check its permissions.",
  ENOTDIR: "A file is where that path needs a folder. Move it away.",
  EISDIR: "A folder is where a file is needed. Move it away.",
  EROFS: "Work on a writable copy.",
  ENOSPC: "Free some disk space and try again.",
  EDQUOT: "Free some disk space and try again.",
};

export function describeFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { code: "internal", message: String(error), exitCode: 1 };
  const code = "code" in error ? String(error.code) : "";
  // Exit 2 promises that nothing changed, which a commit that got no answer cannot.
  const exitCode = error instanceof Refusal || code === "store-unconfirmed" ? 1 : 2;
  if (isSquadError(error)) return { code, message: error.message, exitCode };
  if ("syscall" in error)
    return { code: "system", message: `${error.message}. ${SYSTEM_FIXES[code] ?? ""}`.trim(), exitCode: 1 };
  return { code: "internal", message: `this is a bug in Squad.\n${error.stack}`, exitCode: 1 };
}
