import { SquadError } from "@squad/errors";
import { decode } from "../markdown/encoding.ts";

/** A file's bytes by its path from the project's root, or null if there is no such file. */
export type ReadFile = (path: string) => Buffer | null;

/** A task as its file has it. */
export interface SourceTask {
  /** `<path>#<its own id>`, or the path where a file is one task. */
  id: string;
  title: string;
  /** The file that holds it. */
  spec: string;
  /** All that its author wrote. Empty where that is the whole of `spec`. */
  description: string;
  files: string[];
  done: boolean;
  /** The ids that it waits for. Tasks that wait for the same ones share one array, so never change it. */
  after: string[];
  /** The same for the tasks of one story, phase, parent or heading, and for no others. */
  group?: string | null;
  /** What its group, or else its plan, is for. */
  goal?: string | null;
  /** Other files to read before starting. */
  context?: string[];
  /** 0 is the most urgent. */
  priority?: number | undefined;
  /** Set only by a source whose tool can put a task off. */
  deferred?: boolean;
  /** The GitHub issue that it closes. */
  issue?: { number: number; url: string | null };
}

/** Text that looks like a task or an order, and was not read as one. */
export interface SourceWarning {
  path: string;
  line: number;
  message: string;
}

export interface Reading {
  read: ReadFile;
  /** The names in a folder. None if there is no such folder. */
  list(folder: string): string[];
  /** Whether a task is out of the plan. What follows it in a sequence waits for what came before it. */
  isSkipped(task: SourceTask): boolean;
  warn(warning: SourceWarning): void;
}

/** A task to find again in its file, which may have been edited since. */
export interface TaskName {
  path: string;
  /** Null where the file is one task. */
  own: string | null;
  title: string;
}

/** A piece of a file's text that says whether a task is done. It is empty where the tool would add a field. */
export interface Mark {
  path: string;
  /** The same for this piece in every version of the file. */
  key: string;
  start: number;
  end: number;
  /** What stands there once the task is done. Null if it stays. */
  done: string | null;
}

/** One tool's way to write tasks down. */
export interface TaskSource {
  matches(path: string, read: ReadFile): boolean;
  /** The folder whose other files only describe the tasks of this file. */
  bundleOf?(path: string): string | null;
  /** Gets all the files of one target that it matches. */
  read(paths: string[], reading: Reading): SourceTask[];
  marks?(task: TaskName, read: ReadFile, now: Date): Mark[];
}

export class SourceError extends SquadError<"bad-input" | "no-such-target"> {
  override readonly name = "SourceError";
}

export function textAt(read: ReadFile, path: string): string {
  const bytes = read(path);
  return bytes ? decode(bytes) : "";
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** The line of the first match, or 1. */
export function lineOf(text: string, what: RegExp | string): number {
  const at = typeof what === "string" ? text.indexOf(what) : text.search(what);
  return linesOf(text.slice(0, Math.max(0, at))).length;
}

/** Makes each task wait for the one before it. */
export function inSequence(tasks: SourceTask[], { isSkipped }: Reading): SourceTask[] {
  let last: string[] = [];
  for (const task of tasks) {
    task.after = last;
    if (!task.deferred && !isSkipped(task)) last = [task.id];
  }
  return tasks;
}

/** A list may have been reworded or numbered anew, so a title that one entry has counts for more than an id. */
export function findAgain<Entry extends { id: string; title: string }>(
  entries: Entry[],
  { own, title }: TaskName,
): Entry | undefined {
  const namesakes = entries.filter((entry) => entry.title === title);
  const found = namesakes.find(({ id }) => id === own) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  const isOnlyItsPlace = /^n\d+$/.test(own ?? "");
  return found ?? (isOnlyItsPlace ? undefined : entries.find(({ id }) => id === own));
}

export function priorityOf(word: unknown): number | undefined {
  const rank = ["critical", "high", "medium", "low"].indexOf(String(word).toLowerCase());
  return rank < 0 ? undefined : rank;
}
