import { SquadError } from "@squad/errors";

export type TeamErrorCode =
  "bad-input" | "no-such-task" | "no-such-agent" | "no-such-target" | "task-exists" | "bad-transition" | "cycle";

/** The request cannot be carried out, and nothing was changed. The message gives the cause and the fix. */
export class TeamError extends SquadError<TeamErrorCode> {
  override readonly name = "TeamError";
}

export type TeamRefusalCode = "task-taken" | "task-not-ready" | "nothing-ready" | "agent-busy" | "claim-lost";

/** The request was sound and the answer is no, as for a claim that someone else won. */
export class TeamRefusal extends SquadError<TeamRefusalCode> {
  override readonly name = "TeamRefusal";
}
