import { posix } from "node:path";
import { folderOf, inFolder, nameOf } from "@squad/paths";
import { isClosedFile } from "./finished.ts";
import { goalIn } from "./headings.ts";
import { groupFinder } from "./list-groups.ts";
import { type ListItem, type ListText, withChildren } from "./list-items.ts";
import { addStatedDependencies, type OrderedList, orderByMarks } from "./list-order.ts";
import { statusTask } from "./list-status.ts";
import type { Reading, SourceTask } from "./task-source.ts";
import { filesInTask } from "./task-text.ts";
import { orderByWaves } from "./wave-graph.ts";

// Documents and manifests often have a namesake at the root.
const SOURCE_FILE = /^[^.*]+(\.\w+)*\.(?!md$|json$|toml$|ya?ml$|mod$)\w+$/;
// Bullets that start with emphasis are notes, such as `_Requirements: 1.1_`.
const STEP = /\n[ \t]*(?:[-*+]|\d+[.)]) +(?![_* ]|Requirements:|Depends)/;
const BUNDLE_PART = /^(spec|plan|requirements|design|proposal|research|data-model|quickstart|bugfix)\.md$/i;

/** The tasks of a list's items, with their files, groups and order. The first of them wait for `first`. */
export function listTasks(
  path: string,
  text: ListText,
  all: ListItem[],
  reading: Reading,
  first: string[] = [],
): SourceTask[] {
  // An open box that is no task of its own still keeps the list from being finished, so it comes last.
  const onlyLeftovers = !all.some((item) => !item.aside && hasOpenTask(item));
  const items = all.filter((item) => !item.optional && (!item.aside || (onlyLeftovers && isOpen(item))));
  const tasks = new Map<ListItem, SourceTask>();
  const groupOf = groupFinder(path);
  const listGoal = goalIn(text.lines.slice(0, Math.max(0, (all[0]?.line ?? 0) - 1)));
  const context = contextOf(path, text, reading);
  const closed = isClosedFile(path, reading);
  function add(item: ListItem, parents: ListItem[]): void {
    const isForgotten = !item.ticked && allBelowTicked(item) && !item.children.some(isOpen);
    if (isTask(item) || (isForgotten && onlyLeftovers)) {
      const files =
        item.files ??
        [item, ...parents.toReversed()].map((each) => filesInTask(each.text)).find((found) => found.length);
      const done = closed || item.ticked || (allBelowTicked(item) && !onlyLeftovers);
      const { group, goal } = groupOf(item, parents);
      const named = { id: `${path}#${item.id}`, title: item.title, spec: path, description: item.text };
      tasks.set(item, { ...named, files: files ?? [], done, after: first, group, goal: goal ?? listGoal, context });
    }
    for (const child of item.children) if (!child.optional) add(child, [...parents, item]);
  }
  for (const item of items) add(item, []);
  const warn = (line: number, message: string): void => reading.warn({ path, line, message });
  if (text.garbled)
    warn(text.garbled, "This line has colour codes or unseen characters, which may hide a task. Remove them.");
  const list: OrderedList = { text, items, tasks, isSkipped: reading.isSkipped, warn };
  if (!orderByWaves(list)) orderByMarks(list, first);
  addStatedDependencies(list);
  const found = withFullPaths([...tasks.values()], new Set(reading.list("")));
  const isSpent = !closed && found.length > 0 && found.every(({ done }) => done);
  return isSpent ? [...found, ...statusTask(path, found, reading)] : found;
}

/** Whether a box is work itself, and not only a name for its sub-tasks. Kiro often puts just the tests below a task. */
function isTask(item: ListItem): boolean {
  return item.children.every((child) => child.optional) || STEP.test(item.text);
}

/** People tick the sub-tasks and forget the box above them. */
function allBelowTicked({ children }: ListItem): boolean {
  const below = children.filter((child) => !child.optional);
  return below.length > 0 && below.every((child) => child.ticked);
}

function hasOpenTask(item: ListItem): boolean {
  if (item.optional) return false;
  return (isTask(item) && !item.ticked && !allBelowTicked(item)) || item.children.some(hasOpenTask);
}

function isOpen(item: ListItem): boolean {
  return !item.optional && withChildren(item).some(({ ticked, optional }) => !ticked && !optional);
}

/** The other parts of a list's bundle, or the spec that a plan names. */
function contextOf(path: string, { lines }: ListText, { list, read }: Reading): string[] {
  const folder = folderOf(path);
  const parts = /^tasks\b/i.test(nameOf(path)) ? list(folder).filter((name) => BUNDLE_PART.test(name)) : [];
  const named = lines
    .slice(0, 40)
    .flatMap((line) => /^\W*(?:spec|design)\b[^:]{0,20}:.*?([\w./-]+\.md)/i.exec(line)?.[1] ?? []);
  const paths = named.flatMap((name) => [posix.normalize(name), posix.join(folder, name)]);
  return [...new Set([...parts.sort().map((name) => inFolder(folder, name)), ...paths.filter((each) => read(each))])];
}

/** A list often gives a source file's path once, and from then on only its name. */
function withFullPaths(tasks: SourceTask[], topNames: Set<string>): SourceTask[] {
  for (const task of tasks) task.files = task.files.map((file) => outOfHome(file, topNames));
  const byName = new Map<string, string | null>();
  for (const path of new Set(tasks.flatMap(({ files }) => files))) {
    const name = nameOf(path);
    if (name !== path && SOURCE_FILE.test(name)) byName.set(name, byName.has(name) ? null : path);
  }
  return tasks.map((task) => ({ ...task, files: [...new Set(task.files.map((file) => byName.get(file) ?? file))] }));
}

/** A path in its author's home folder lies in the project from the first name that the project's root has. */
function outOfHome(file: string, topNames: Set<string>): string {
  const names = file.split("/");
  if (!/^([a-z]:\/)?(Users|home)\//i.test(file) || topNames.has(names[0] ?? "")) return file;
  const start = names.findIndex((name, index) => index > 2 && topNames.has(name));
  return start < 0 ? file : names.slice(start).join("/");
}
