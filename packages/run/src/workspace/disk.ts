import {
  chmodSync,
  constants,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  type Stats,
} from "node:fs";
import { copyFile, link, mkdir, rm, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, sep } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { foldersAbove, projectPath } from "@squad/paths";
import { copyGarbled, garbledStamp, isGarbled } from "./raw-names.ts";

/** A stamp for each file, which changes when the file is written. */
export type Stamps = Map<string, string>;

const ABSENT = "absent";
/** No system follows more on the way to one file. */
const MOST_LINKS = 64;

/** Never follows a link at the end of the path. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

// Not the time of the last change of status, which moves when pnpm links the same file into another worktree.
export function stampOf(path: string, stats = statOf(path)): string {
  if (!stats) return ABSENT;
  return stats.isDirectory() ? "folder" : `${stats.size} ${stats.mtimeMs} ${stats.mode}`;
}

/** Stamps `paths`, and all below those that end in `/`. A folder is listed only if it is empty. */
export async function stampAll(top: string, paths: readonly string[]): Promise<Stamps> {
  const stamps: Stamps = new Map();
  const pending = paths.map((path) => (path.endsWith("/") ? path.slice(0, -1) : path));
  for (let seen = 1, path = pending.pop(); path !== undefined; seen++, path = pending.pop()) {
    const stats = statOf(`${top}/${path}`);
    const names = stats?.isDirectory() ? namesIn(`${top}/${path}`) : [];
    for (const name of names) pending.push(`${path}/${name}`);
    if (stats && names.length === 0) stamps.set(path, stampOf(path, stats));
    else if (!stats && isGarbled(path)) stamps.set(path, garbledStamp(top, path));
    if (seen % 2000 === 0) await breathe();
  }
  return stamps;
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Also removes what is read-only, as Go's module cache is. */
export async function remove(path: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  await rm(path, options).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code === "ENOTDIR") return;
    makeWritable(dirname(path), { deep: false });
    makeWritable(path, { deep: true });
    await rm(path, options);
  });
}

export function makeWritable(folder: string, { deep }: { deep: boolean }): void {
  const stats = statOf(folder);
  if (!stats?.isDirectory()) return;
  if ((stats.mode & 0o700) !== 0o700) chmodSync(folder, stats.mode | 0o700);
  for (const entry of deep ? readdirSync(folder, { withFileTypes: true }) : [])
    if (entry.isDirectory()) makeWritable(join(folder, entry.name), { deep });
}

/** Says whether it is gone. */
export function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** The first folder above `path` that is a link or a file, through which nothing may be written. */
export function blockerOf(top: string, path: string): string | undefined {
  return foldersAbove(path).find((folder) => statOf(join(top, folder))?.isDirectory() === false);
}

/** Whether a path is inside `top`, with no link on the way that could lead to the user's own files. */
export function isPlain(top: string, path: string): boolean {
  return projectPath(top, path) === path && !blockerOf(top, path) && !statOf(join(top, path))?.isSymbolicLink();
}

export function readPlain(top: string, path: string): Buffer | null {
  return isPlain(top, path) && statOf(join(top, path))?.isFile() ? readFileSync(join(top, path)) : null;
}

/**
 * Copies a file or link from one tree to the same place in another, in place of whatever is in the way. With
 * `shares`, a file takes no new room if the disk can give it a second name.
 */
export async function copyAcross(from: string, to: string, path: string, { shares = false } = {}): Promise<void> {
  const [source, target] = [join(from, path), join(to, path)];
  const stats = statOf(source);
  if (!stats && isGarbled(path)) return copyGarbled(from, to, path);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return;
  const inTheWay = join(to, blockerOf(to, path) ?? path);
  if (statOf(inTheWay)) await remove(inTheWay);
  await mkdir(dirname(target), { recursive: true });
  const copy = (): Promise<void> => copyFile(source, target, constants.COPYFILE_FICLONE);
  if (stats.isSymbolicLink()) await symlink(readlinkSync(source), target);
  else await (shares ? link(source, target).catch(copy) : copy());
}

/**
 * A link's target, if following it leads out of `top`, by way of other links too. An absolute one always counts, as it
 * outlives the worktree.
 */
export function outwardTarget(top: string, path: string): string | null {
  const link = join(top, path);
  return statOf(link)?.isSymbolicLink() && leadsOut(top, path) ? readlinkSync(link) : null;
}

/** Follows a path name by name as the system does, except that it need not exist. */
function leadsOut(top: string, path: string): boolean {
  const [reached, ahead] = [[] as string[], path.split("/")];
  for (let links = 0, name = ahead.shift(); name !== undefined && links < MOST_LINKS; name = ahead.shift()) {
    const here = join(top, ...reached, name);
    if (name === "..") {
      if (reached.pop() === undefined) return true;
    } else if (name === "" || name === ".") continue;
    else if (statOf(here)?.isSymbolicLink()) {
      const target = readlinkSync(here);
      if (isAbsolute(target)) return true;
      ahead.unshift(...target.replaceAll(sep, "/").split("/"));
      links++;
    } else reached.push(name);
  }
  return false;
}
