import { messageOf, SquadError } from "@squad/errors";

export class WorkspaceError extends SquadError<
  | "unclean-checkout"
  | "branch-unavailable"
  | "worktree-vanished"
  | "signing-failed"
  | "worktrees-unwritable"
  | "git-too-old"
  | "run-record-unreadable"
> {
  override readonly name = "WorkspaceError";
}

export function signingFailed(error: unknown): never {
  if (!/\bsign|gpg|ssh-keygen|key/i.test(messageOf(error))) throw error;
  const fix = "The work is saved on the task's branch. Unlock your key, and go on with --resume.";
  throw new WorkspaceError("signing-failed", `Git is set to sign commits, and could not. ${fix}\n${messageOf(error)}`);
}
