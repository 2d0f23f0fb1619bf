import type { StoreSummary } from "@squad/registry";
import { count } from "@squad/words";

export function placeOf({ kind, location, project }: StoreSummary): string {
  return kind === "sqlite" ? `${location} (SQLite)` : `${location} (project ${project})`;
}

export function contentsOf({ records }: StoreSummary): string {
  return [
    count(records.tasks, "task"),
    count(records.dependencies, "dependency", "dependencies"),
    count(records.agents, "agent"),
    count(records.sessions, "session"),
    count(records.events, "event"),
  ].join(", ");
}
