import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { readSpec } from "@squad/formats";
import { decode } from "@squad/formats/internal";
import { projectPath as pathFromRoot } from "@squad/paths";
import type { TaskRecord } from "@squad/registry";
import type { TeamOptions } from "../options.ts";
import { TeamError } from "../team-error.ts";

const MAX_SPEC_BYTES = 10 * 1024 * 1024;

function inProject(root: string, written: string): string | null {
  const path = pathFromRoot(root, written.replaceAll("\\", "/"));
  return path === "" ? "." : path;
}

/** A path or glob, absolute or relative to the root, as relative to the root. */
export function projectPath(root: string, written: string): string {
  const path = inProject(root, written);
  if (path === null) throw new TeamError("bad-input", `${written} is outside the project. Name a path in ${root}.`);
  return path;
}

/** Null if there is no such file. */
export function readProjectText(root: string, path: string): string | null {
  const bytes = readProjectBytes(root, path);
  return bytes && decode(bytes);
}

/** Null if there is no such file in the project. */
export function readProjectBytes(root: string, path: string): Buffer | null {
  if (path.includes("\0") || inProject(root, path) === null) return null;
  const file = resolve(root, path);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return null;
    if (stats.size > MAX_SPEC_BYTES) throw new TeamError("bad-input", `${path} is over the limit of 10 MB. Split it.`);
    return readFileSync(file);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes(String((error as NodeJS.ErrnoException).code))) return null;
    throw error;
  }
}

/** The file that a task's `spec` names today, or null if it names none in the project. */
export function specPathOf({ root, locateSpec }: TeamOptions, task: Pick<TaskRecord, "spec">): string | null {
  if (!task.spec || task.spec.includes("://")) return null;
  const path = inProject(root, task.spec.replace(/(?<=\.md|\.markdown)#.*$/is, ""));
  return path && (locateSpec?.(path) ?? path);
}

/** Whether the task is one of several in a file, which is then its `spec`. */
export function isListTask({ id, spec }: Pick<TaskRecord, "id" | "spec">): boolean {
  return spec !== null && id.startsWith(`${spec}#`);
}

export type FilesOf = (task: TaskRecord) => string[];

/** A task's own files, else those that its text declares, else its spec's. Each spec is read once. */
export function declaredFiles(options: TeamOptions): FilesOf {
  const bySpec = new Map<string, string[]>();
  return (task) => {
    if (task.files.length > 0) return task.files;
    const spec = isListTask(task) ? null : specPathOf(options, task);
    if (task.textFiles.length > 0 || !spec) return task.textFiles;
    const files = bySpec.get(spec) ?? readSpec(readProjectText(options.root, spec) ?? "").files;
    bySpec.set(spec, files);
    return files;
  };
}
