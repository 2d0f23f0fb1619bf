import type { Bead, Dependency, TeamReader } from "@squad/registry";
import { addTo } from "../collections.ts";
import { beadOf, type WholeTask } from "./bead-fields.ts";

/** The setting that keeps the lines of a beads file that are not issues. */
export const OTHER_LINES = "beads-other-lines";

export async function readWholeTasks(reader: TeamReader, ids?: string[]): Promise<WholeTask[]> {
  const details = new Map((await reader.details(ids)).map((each) => [each.id, each]));
  const edges = new Map<string, Dependency[]>();
  for (const edge of await reader.dependencies(ids && { of: ids })) addTo(edges, edge.task, edge);
  return (await reader.tasks(ids && { ids })).map((task) => ({
    task,
    details: details.get(task.id) ?? { id: task.id, description: "", source: null, tracked: null },
    edges: edges.get(task.id) ?? [],
  }));
}

export async function readAllBeads(reader: TeamReader): Promise<Bead[]> {
  return (await readWholeTasks(reader)).map(beadOf);
}

export async function readOtherLines(reader: TeamReader): Promise<Record<string, unknown>[]> {
  return JSON.parse((await reader.setting(OTHER_LINES)) ?? "[]");
}

export async function exportBeads(reader: TeamReader): Promise<Record<string, unknown>[]> {
  const others = await readOtherLines(reader);
  const headers = others.filter((line) => "_schema" in line);
  // As in beads' own export, a deleted bead has no line.
  const tasks = (await readWholeTasks(reader)).filter(
    ({ task }) => task.status !== "tombstone" || !task.holds?.deletedAs,
  );
  return [...headers, ...tasks.map(beadOf), ...others.filter((line) => !headers.includes(line))];
}
