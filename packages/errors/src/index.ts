// Each library's tarball holds its own copy of this class, so a mark says what `instanceof` cannot.
const MARK = Symbol.for("squad.error");

/** A failure that Squad foresaw. The message gives the cause and the fix, and `code` is kebab-case, for programs. */
export class SquadError<Code extends string = string> extends Error {
  constructor(
    readonly code: Code,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    Object.defineProperty(this, MARK, { value: true });
  }
}

export function isSquadError(error: unknown): error is SquadError {
  return error instanceof Error && MARK in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
