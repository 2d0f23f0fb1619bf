import { SquadError } from "@squad/errors";

export type ProjectErrorCode =
  "no-such-folder" | "no-such-session" | "tasks-unreadable" | "no-server" | "commit-elsewhere" | "plan-changed";

export class ProjectError extends SquadError<ProjectErrorCode> {
  override readonly name = "ProjectError";
}
