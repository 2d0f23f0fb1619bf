import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { GitError } from "./git-error.ts";
import type { Repository } from "./repository.ts";

// A renamed project's records stay where they are, since other worktrees and branches still have the old name. The
// folder for the new name holds only this file, which gives the first name.
const POINTER = "renamed.json";
const VERSION = 1;

export function projectFolder({ commonDir }: Repository, prefix: string): string {
  return join(commonDir, "squad", "projects", prefix.slice(0, -1).replace(/[%/]/g, encodeURIComponent));
}

/** The prefixes that have a shared folder, or that point at one. */
export function knownPrefixes({ commonDir }: Repository): string[] {
  const projects = join(commonDir, "squad", "projects");
  return (existsSync(projects) ? readdirSync(projects) : []).map(
    (name) => `${name.replace(/%(25|2F)/g, decodeURIComponent)}/`,
  );
}

/** The prefix under which a renamed project's records are kept. Null if it was never renamed. */
export function readFirstPrefix(repository: Repository, prefix: string): string | null {
  const file = join(projectFolder(repository, prefix), POINTER);
  if (!existsSync(file)) return null;
  const { version, from } = parsePointer(readFileSync(file, "utf8"));
  if (version === VERSION && typeof from === "string") return from;
  const cause =
    Number(version) > VERSION ? "was written by a newer Squad. Upgrade Squad." : "is damaged. Delete its folder.";
  throw new GitError("git-failed", `${file} ${cause}`);
}

function parsePointer(text: string): { version?: unknown; from?: unknown } {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** Gives the project at `prefix` the records of the one that was at `former`. It changes nothing if it has some. */
export function pointAtFormer(repository: Repository, prefix: string, former: string): void {
  const folder = projectFolder(repository, prefix);
  if (!existsSync(folder)) writePointer(repository, prefix, readFirstPrefix(repository, former) ?? former);
}

/** Gives the project at `prefix` a shared folder of its own, which no other name leads to. */
export function startAfresh(repository: Repository, prefix: string): void {
  writePointer(repository, prefix, `${prefix.slice(0, -1)} ${randomUUID().slice(0, 8)}/`);
}

function writePointer(repository: Repository, prefix: string, from: string): void {
  const folder = projectFolder(repository, prefix);
  // The folder appears with the file in it, so that no other command takes it for an empty shared folder.
  const isNew = !existsSync(folder);
  const draft = join(repository.commonDir, "squad", `draft-${randomUUID()}`);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, POINTER), `${JSON.stringify({ version: VERSION, from })}\n`, { flush: true });
    renameSync(isNew ? draft : join(draft, POINTER), isNew ? folder : join(folder, POINTER));
  } catch (error) {
    if (!existsSync(join(folder, POINTER))) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The other prefixes that share the records of the project at `repository.prefix`. */
export function otherNames(repository: Repository): string[] {
  const { prefix } = repository;
  if (!prefix) return [];
  const firstOf = (each: string): string => readFirstPrefix(repository, each) ?? each;
  const first = firstOf(prefix);
  return knownPrefixes(repository).filter((each) => each !== prefix && firstOf(each) === first);
}

/** Where the project's folder is in this worktree, or was, under another prefix. */
export function folderAt({ folder, prefix }: Repository, other: string): string {
  return resolve(realpathSync.native(folder), prefix.replace(/[^/]+/g, ".."), other);
}

/** Where the project was in this worktree under its other names. */
export function formerFolders(repository: Repository): string[] {
  return otherNames(repository).map((prefix) => folderAt(repository, prefix));
}
