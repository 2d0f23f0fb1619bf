import { existsSync, readdirSync } from "node:fs";
import { hostname } from "node:os";
import { join, relative, sep } from "node:path";
import { type AttemptResult, canBeMadeAgain, someOf } from "@squad/run/internal";

/**
 * An attempt's notes, for a reader on another machine. Each says where it is from, and one more names the ignored files
 * that stay here. `stem` is that of the task's copies.
 */
export function notesForRun({ notes, ignored }: AttemptResult, stem: string): string[] {
  const folder = `${stem}.ignored`;
  const copies = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const unnamed = copies
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, "/"))
    .filter((path) => !canBeMadeAgain(path) && !ignored.some((named) => `/${path}`.endsWith(`/${named}`)))
    .sort();
  const left = `Git ignores ${someOf(unnamed)}, so no other machine has it. There is a copy in ${folder}`;
  return [...notes, ...(unnamed.length > 0 ? [left] : [])].map((note) => `On ${hostname()}: ${note}`);
}
