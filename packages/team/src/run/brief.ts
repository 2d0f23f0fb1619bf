import type { SourceTask } from "@squad/formats/internal";
import type { TaskDetails, TaskRecord, TeamReader } from "@squad/registry";
import type { TaskBrief } from "@squad/run/internal";
import { isListTask, readProjectText, specPathOf } from "../files/project-files.ts";
import type { TeamOptions } from "../options.ts";
import { fullTextOf } from "../tasks/task.ts";

/** What the task's source and the store say of it at this moment. `group` is its epic, if it has one. */
export async function readBrief(
  options: TeamOptions,
  reader: TeamReader,
  { id, group }: { id: string; group: string | null },
  fromFile: SourceTask | undefined,
): Promise<Omit<TaskBrief, "charter" | "decisions">> {
  const ids = group === null || fromFile ? [id] : [id, group];
  const [records, details] = [await reader.tasks({ ids }), await reader.details(ids)];
  const find = <Row extends TaskRecord | TaskDetails>(rows: Row[], key: string | null): Row | undefined =>
    rows.find((row) => row.id === key);
  const textOf = (key: string | null): string => {
    const found = find(details, key);
    return found ? fullTextOf(found) : "";
  };
  const [task, epic] = [fromFile ?? find(records, id), find(records, group)];
  const path = task ? specPathOf(options, task) : null;
  const isList = task !== undefined && isListTask(task);
  // The text of a box with no sub-bullets only repeats its title.
  const texts = [...new Set([fromFile?.description ?? "", textOf(id)])].filter(
    (text) => text !== "" && !(isList && !text.includes("\n") && text.endsWith(task.title)),
  );
  return {
    text: texts.join("\n\n"),
    spec: path === null ? null : { path, isList, text: readProjectText(options.root, path) },
    goal: fromFile?.goal ?? (epic ? `${epic.title}\n\n${textOf(group)}`.trim() : null),
    contextFiles: fromFile?.context ?? [],
  };
}
