import { markDone, readFileTasks, readFolderTasks, type SourceWarning } from "../src/internal.ts";

export type Files = Record<string, string | Buffer>;

export const readerOf = (files: Files) => (path: string) =>
  Object.hasOwn(files, path) ? Buffer.from(files[path] as string) : null;

/** The open tasks of a file or folder, and for each what it waits for. Ids are cut to their own part. */
export function read(files: Files, target = Object.keys(files)[0] as string) {
  const below = (folder: string) =>
    Object.keys(files).flatMap((path) =>
      folder === "" ? path : path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [],
    );
  const warnings: SourceWarning[] = [];
  const reading = {
    read: readerOf(files),
    list: (folder: string) => [...new Set(below(folder).map((path) => path.split("/")[0] as string))],
    isSkipped: ({ done }: { done: boolean }) => done,
    isOneTask: () => false,
    warn: (warning: SourceWarning) => void warnings.push(warning),
  };
  const all = target in files ? readFileTasks(target, reading) : readFolderTasks(target, below(target), reading);
  const tasks = all.filter(({ done }) => !done);
  const own = (id: string) => id.replace(/^.*[#/]/, "");
  const isOpen = (id: string) => !all.some((task) => task.id === id && task.done);
  const order = Object.fromEntries(tasks.map(({ id, after }) => [own(id), after.filter(isOpen).map(own).join(" ")]));
  return { tasks, order, warnings };
}

export const NOW = new Date("2026-03-14T09:30:00Z");

/** The new text of each file that marking a task done changes. */
export function edits(files: Files, id: string, title = "") {
  return Object.fromEntries(
    markDone({ id, title }, readerOf(files), NOW).map(({ path, bytes }) => [path, String(bytes)]),
  );
}
