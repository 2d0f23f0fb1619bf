import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { projectPath } from "@squad/paths";
import type { Project } from "@squad/project";
import { fingerprint } from "@squad/undo";
import { isUntouchedReport } from "@squad/web/report";
import writeFileAtomic from "write-file-atomic";
import { Refusal, UsageError } from "../../errors.ts";

// Past any report of 200,000 specs, and short of what a string can hold.
const LARGEST_REPORT = 256 * 1024 * 1024;

interface Destination {
  /** Absolute. */
  file: string;
  /** As the user wrote it. */
  typed: string;
  force: boolean;
}

/** The file that must go to the trash first, if any, from the project root. Throws if the page may not be written. */
export function fileInTheWay({ root }: Project, { file, typed, force }: Destination): string | null {
  if (/[\\/]$/.test(typed) || (existsSync(file) && statSync(file).isDirectory()))
    throw new UsageError(`--html needs a file, not a folder. Name one, as in: squad report --html report.html`);
  let folder = dirname(file);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory())
    throw new UsageError(`${typed} cannot be written, because ${basename(folder)} is not a folder. Name another.`);
  if (!lstatSync(file, { throwIfNoEntry: false })) return null;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${typed} is not a regular file, nor a link to one. Name another.`);
  if (stats.size === 0 || (stats.size <= LARGEST_REPORT && isUntouchedReport(readFileSync(file)))) return null;
  const path = projectPath(root, realpathSync(file));
  if (force && path) return path;
  const fix = path
    ? "Name another file, or add --force to replace it and keep it in the trash."
    : "The trash keeps only the project's files, so name another.";
  throw new UsageError(`${typed} exists, and is not a report as Squad wrote it. ${fix}`);
}

/** Gives the operation that brings back the file that was replaced, if it was not a report. */
export async function writePage(project: Project, destination: Destination, content: Buffer): Promise<string | null> {
  const path = fileInTheWay(project, destination);
  if (!path) {
    mkdirSync(dirname(destination.file), { recursive: true });
    await writeFileAtomic(destination.file, content);
    return null;
  }
  const changes = [{ kind: "write" as const, path, expect: fingerprint(project.root, path), content }];
  const { operation, items } = await (await project.trash()).apply({ label: "report", items: [{ changes }] });
  if (items[0]?.status === "failed") throw new Refusal("not-written", items[0].message);
  return operation;
}
