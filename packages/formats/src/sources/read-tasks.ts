import { folderOf, foldersAbove, inFolder, nameOf } from "@squad/paths";
import { groupBy } from "../collections.ts";
import { isTaskList } from "../conventions/names.ts";
import { boxList } from "./box-list.ts";
import { warnOfMisnamedPlan } from "./gsd.ts";
import { headedPlan } from "./headed-plan.ts";
import { parseJson } from "./json-file.ts";
import { sourceOf } from "./known.ts";
import { plainSpec } from "./plain-spec.ts";
import { type Reading, SourceError, type SourceTask, type TaskSource } from "./task-source.ts";

/** The files in a folder that may hold tasks. */
export const TASK_FILES =
  "**/{*.md,*.markdown,tasks.json,prd*.json,*issues*.json,sprint-status.yaml,sprint-status.yml,stories.yaml}";

const NOT_A_TASK =
  /(^|\/)((readme|index|summary|context|template|[^/]*[._-]template)\.\w+$|(templates|archive|milestones\/[^/]+-phases)\/)/i;
// In lower case these may name a feature, as in `order-summary.md`.
const NOTES = /[-_.](SUMMARY|CONTEXT)\.md$/;
const GSD_NOTES = /(^|\/)\.planning\/(phases|quick)\//;

export interface TargetReading extends Reading {
  /** Whether the file is known as one task, and so stays one, whatever it holds. */
  isOneTask(path: string): boolean;
}

export function readFileTasks(path: string, reading: TargetReading): SourceTask[] {
  const source = sourceFor(path, reading);
  if (source) return readOrRefuse(source, path, reading);
  if (/\.json$/i.test(path)) parseJson(path, reading.read);
  const known =
    "Markdown, a Task Master tasks.json, a prd.json, BMAD's sprint-status.yaml or stories.yaml, or a list of GitHub issues";
  throw new SourceError("no-such-target", `${path} is not ${known}. Name one of those, a folder or an epic.`);
}

/** `found` is what `TASK_FILES` matches in the folder, from the folder. */
export function readFolderTasks(folder: string, found: string[], reading: TargetReading): SourceTask[] {
  const paths = found
    .filter((file) => !NOT_A_TASK.test(file) && !NOTES.test(file))
    .map((file) => inFolder(folder, file));
  const listed = new Set(paths.filter(isTaskList).map(folderOf));
  const matched = paths.sort().flatMap((path) => {
    const source = listed.has(folderOf(path)) && /\.json$/i.test(path) ? undefined : sourceFor(path, reading);
    return source ? { path, source, bundle: isTaskList(path) ? folderOf(path) : source.bundleOf?.(path) } : [];
  });
  // A folder that has a task list stands for that list: its other files only describe the same work.
  const bundles = new Set(matched.map(({ bundle }) => bundle));
  const isOnlyNotes = ({ path, source }: (typeof matched)[number]): boolean =>
    [plainSpec, headedPlan, boxList].includes(source) &&
    !isTaskList(path) &&
    (GSD_NOTES.test(path) ||
      (["", ...foldersAbove(path)].some((above) => bundles.has(above)) &&
        !(source === boxList && /^tasks?\b/i.test(nameOf(path)))));
  const files = matched.filter((file) => !isOnlyNotes(file));
  for (const { path } of matched.filter((file) => GSD_NOTES.test(file.path) && isOnlyNotes(file)))
    warnOfMisnamedPlan(path, reading);
  if (files[0] && files.length === 1) return readOrRefuse(files[0].source, files[0].path, reading);
  const places = new Map(files.map(({ path }, place) => [path, place]));
  const placeOf = ({ spec }: SourceTask): number => places.get(spec) ?? 0;
  return [...groupBy(files, ({ source }) => source)]
    .flatMap(([source, its]) =>
      source.read(
        its.map(({ path }) => path),
        reading,
      ),
    )
    .sort((a, b) => placeOf(a) - placeOf(b));
}

function sourceFor(path: string, { read, isOneTask }: TargetReading): TaskSource | undefined {
  const source = sourceOf(path, read);
  return (source === headedPlan || source === boxList) && isOneTask(path) ? plainSpec : source;
}

/** Any plan, even "nothing is open", would be a guess about a file in which no task was found, but a fault was. */
function readOrRefuse(source: TaskSource, path: string, reading: Reading): SourceTask[] {
  let fault: string | undefined;
  const tasks = source.read([path], {
    ...reading,
    warn(warning): void {
      fault ??= `${warning.path}:${warning.line}: ${warning.message}`;
      reading.warn(warning);
    },
  });
  if (tasks.length === 0 && fault) throw new SourceError("bad-input", fault);
  return tasks;
}
