import { SquadError } from "@squad/errors";

export type GitErrorCode = "git-missing" | "git-failed";

/** Git is not installed, or refused a command. */
export class GitError extends SquadError<GitErrorCode> {
  override readonly name = "GitError";

  constructor(
    code: GitErrorCode,
    message: string,
    /** Git's exit status, where it ran. */
    readonly status: number | null = null,
  ) {
    super(code, message);
  }
}
