import { SquadError } from "@squad/errors";

export type RemoteErrorCode =
  "needs-postgres" | "no-such-remote" | "remote-unusable" | "commit-missing" | "agent-in-use" | "job-unreadable";

export class RemoteError extends SquadError<RemoteErrorCode> {
  override readonly name = "RemoteError";
}
