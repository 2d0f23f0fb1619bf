// For Squad's own packages. Nothing here is promised to stay.

export type { Backlog } from "./agents/backlog-tools.ts";
export { COORDINATOR } from "./agents/roles.ts";
export { startTeamWith } from "./live-team.ts";
