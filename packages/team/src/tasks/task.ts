import { readSpec } from "@squad/formats";
import type { Bead, TaskDetails, TaskRecord } from "@squad/registry";
import type { FilesOf } from "../files/project-files.ts";
import { isoTime } from "../time.ts";

export interface Task {
  id: string;
  title: string;
  status: string;
  assignee: string | null;
  type: string;
  priority: number;
  spec: string | null;
  /** Its own files, else those that its text or its spec declares. Empty means unknown. */
  files: string[];
  labels: string[];
  /** The commit that closed it. */
  commit: string | null;
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
}

export function describeTask(task: TaskRecord, filesOf: FilesOf): Task {
  const { id, title, status, assignee, type, priority, spec, labels, commit } = task;
  const [createdAt, updatedAt, closedAt] = [isoTime(task.createdAt), isoTime(task.updatedAt), isoTime(task.closedAt)];
  const files = filesOf(task);
  return { id, title, status, assignee, type, priority, spec, files, labels, commit, createdAt, updatedAt, closedAt };
}

/** Null for a task whose status is `deferred`, which only a person ends. */
export function deferredUntil(deferrer: TaskRecord | undefined): string | null {
  return deferrer?.status === "deferred" ? null : isoTime(deferrer?.holds?.until ?? null);
}

export function newTask(id: string, title: string, position: number, now: number): TaskRecord {
  const unset = { assignee: null, spec: null, files: [], textFiles: [], labels: [], commit: null, closedAt: null };
  return { id, position, title, type: "task", status: "open", priority: 2, ...unset, createdAt: now, updatedAt: now };
}

/** The parts of a task's text that say what is to be done. */
export function proseOf(description: string, source: Bead | null): string[] {
  return [description, source?.design, source?.acceptance_criteria, source?.notes].flatMap((text) => text || []);
}

/** All that the task's author wrote, as Markdown for a prompt. */
export function fullTextOf({ description, source }: TaskDetails): string {
  const parts = { Design: source?.design, "Acceptance criteria": source?.acceptance_criteria, Notes: source?.notes };
  const sections = Object.entries(parts).flatMap(([heading, text]) => (text ? `### ${heading}\n\n${text}` : []));
  return [description, ...sections].filter(Boolean).join("\n\n");
}

// Parsing Markdown can take a hundred times the text's size in memory.
const LONGEST_PARSED = 1024 * 1024;

export function filesInProse(prose: string[]): string[] {
  if (prose.some((text) => text.length > LONGEST_PARSED)) return [];
  // Every label that declares files has one of these words, and most prose need not be parsed.
  const declaring = prose.filter((text) => /file|where|affected/i.test(text));
  // Text that was typed as a shell's argument is often one line, and keeps the backslashes before its backticks.
  const mended = declaring.map((text) => text.replaceAll("\\`", "`").replace(/(?<=\.) (?=Files?: )/g, "\n\n"));
  return [...new Set(mended.flatMap((text) => readSpec(text).files))];
}
