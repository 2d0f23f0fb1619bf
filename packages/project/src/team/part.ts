import type { TaskLink } from "@squad/hygiene";
import type { Team } from "@squad/team";
import { type Context, once } from "../context.ts";

export interface TeamPart {
  /** The project's tasks, agents and plans, which all its worktrees share. The store is created on first use. */
  team(): Promise<Team>;
  /** Every task that is not deleted, with what it says about specs. It creates no database. */
  taskLinks(): Promise<TaskLink[]>;
}

export function teamPart(context: Context): TeamPart {
  const store = context.teamStore;
  return {
    team: once(async (): Promise<Team> => (await import("./open-team.ts")).openTeam(context, store)),
    taskLinks: async () => (await import("./task-links.ts")).readTaskLinks(context, store),
  };
}
