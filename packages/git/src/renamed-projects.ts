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

interface Pointer {
  /** The prefix under which the records are kept. */
  from: string;
  /** Every prefix that the project has had. */
  formerly: string[];
}

/** Null for a project that was never renamed. */
export function readPointer(repository: Repository, prefix: string): Pointer | null {
  const file = join(projectFolder(repository, prefix), POINTER);
  if (!existsSync(file)) return null;
  const { version, from, formerly } = parsePointer(readFileSync(file, "utf8"));
  if (version === VERSION && typeof from === "string" && Array.isArray(formerly))
    return { from, formerly: formerly.map(String) };
  const cause = Number(version) > VERSION ? "was written by a newer Squad. Upgrade Squad." : "is damaged. Delete it.";
  throw new GitError("git-failed", `${file} ${cause}`);
}

function parsePointer(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/** Gives the project the records of the one that was at the prefix `former`. */
export function pointAtFormer(repository: Repository, former: string): void {
  const earlier = readPointer(repository, former);
  writePointer(repository, { from: earlier?.from ?? former, formerly: [...(earlier?.formerly ?? []), former] });
}

/** Gives the project a shared folder that no other name leads to. */
export function startAfresh(repository: Repository): void {
  writePointer(repository, { from: `${repository.prefix.slice(0, -1)} ${randomUUID().slice(0, 8)}/`, formerly: [] });
}

function writePointer(repository: Repository, pointer: Pointer): void {
  const folder = projectFolder(repository, repository.prefix);
  // The folder appears with the file in it, so that no other command takes it for an empty shared folder.
  const isNew = !existsSync(folder);
  const draft = join(repository.commonDir, "squad", `draft-${randomUUID()}`);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, POINTER), `${JSON.stringify({ version: VERSION, ...pointer })}\n`, { flush: true });
    renameSync(isNew ? draft : join(draft, POINTER), isNew ? folder : join(folder, POINTER));
  } catch (error) {
    if (!existsSync(join(folder, POINTER))) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The other prefixes, earlier or later, under which the project's records have been used. */
export function otherNames(repository: Repository): string[] {
  const { prefix } = repository;
  if (!prefix) return [];
  const firstOf = (each: string): string => readPointer(repository, each)?.from ?? each;
  const sharing = knownPrefixes(repository).filter((each) => firstOf(each) === firstOf(prefix));
  return [...new Set([...sharing, ...(readPointer(repository, prefix)?.formerly ?? [])])].filter(
    (each) => each !== prefix,
  );
}

/** Where the project's folder is in this worktree, or was, under another prefix. */
export function folderAt({ folder, prefix }: Repository, other: string): string {
  return resolve(realpathSync.native(folder), prefix.replace(/[^/]+/g, ".."), other);
}

/** Where the project was in this worktree under its other names. */
export function formerFolders(repository: Repository): string[] {
  return otherNames(repository).map((prefix) => folderAt(repository, prefix));
}
