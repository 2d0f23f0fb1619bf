import { isDeepStrictEqual } from "node:util";
import type { SourceTask } from "@squad/formats/internal";
import type { TaskRecord } from "@squad/registry";
import type { Change } from "../change.ts";
import { isListTask } from "../files/project-files.ts";
import { isClaimed } from "../tasks/kinds.ts";
import { freeAgent } from "../tasks/release.ts";
import { TeamError } from "../team-error.ts";
import { isFromFile, type LoadedTargets } from "./load-targets.ts";
import { storedOrder } from "./stored-order.ts";

/** Brings the store in line with the specs and task lists that were planned. */
export async function storeFileTasks(change: Change, loaded: LoadedTargets): Promise<void> {
  const { writer, now } = change;
  const { records, dropped } = loaded;
  const stored = await writer.tasks({ ids: loaded.fromFiles.map(({ id }) => id) });
  const before = new Map(stored.map((task) => [task.id, task]));
  refuseRenumberedClaims(stored, loaded.fromFiles);
  const planned = new Set(loaded.tasks.map(({ id }) => id));
  // What was done before Squad saw it stays the file's to decide, so that clearing its box opens it again.
  const fromFiles = loaded.fromFiles.filter(({ id }) => planned.has(id) || before.has(id));
  const ids = fromFiles.map(({ id }) => id);
  const changed = ids
    .flatMap((id) => records.get(id) ?? [])
    .concat(dropped)
    .filter((task) => !isDeepStrictEqual(task, before.get(task.id)))
    .map(
      (task): TaskRecord => ({
        ...task,
        updatedAt: now,
        closedAt: task.status === "closed" ? (task.closedAt ?? now) : null,
      }),
    );
  await writer.putTasks(changed);
  for (const task of changed) if (task.status === "closed") freeAgent(change, change.holderOf(task.id));
  const details = new Map((await writer.details(ids)).map((each) => [each.id, each]));
  const updates = details.size > 0 ? await writer.events({ types: ["task-updated"] }) : [];
  const described = new Set(
    updates.filter(({ data }) => [data.fields].flat().includes("description")).map(({ task }) => task),
  );
  await writer.putDetails(
    fromFiles.map(({ id, title, description }) => {
      const stored = details.get(id);
      // A description that a person gave it is not the file's to replace.
      if (stored && described.has(id) && before.get(id)?.title === title) return stored;
      return { id, source: null, tracked: null, ...stored, description: description || (stored?.description ?? "") };
    }),
  );
  const inFiles = new Set(ids);
  const { edges, epics } = storedOrder(fromFiles, records, now);
  await writer.putTasks(epics);
  const ofEpics = await writer.dependencies({ of: epics.map(({ id }) => id) });
  const ofTasks = await writer.dependencies({ of: ids });
  await writer.removeDependencies([...ofEpics, ...ofTasks.filter((edge) => isFromFile(edge, inFiles, records))]);
  await writer.addDependencies(edges);
}

/** If a claimed task's id passed to another box, its agent would close work that nobody has done. */
function refuseRenumberedClaims(stored: TaskRecord[], fromFiles: SourceTask[]): void {
  for (const { id, spec, title } of stored.filter((task) => isClaimed(task) && isListTask(task))) {
    const namesakes = fromFiles.filter((task) => task.spec === spec && task.title === title).map((task) => task.id);
    if (namesakes.length === 0 || namesakes.includes(id)) continue;
    const fix = `Give it its old number, or first run: squad task reopen ${id}`;
    throw new TeamError("bad-input", `${id} is claimed, but its box is now ${namesakes[0]}. ${fix}`);
  }
}
