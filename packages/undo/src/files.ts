import * as fs from "node:fs";
import { join, relative, sep } from "node:path";
import { attempt, codeOf } from "./obstacle.ts";

/** What is at `place`, if anything, without following a symlink there. */
export function look(place: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(place, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return look(folder) ? fs.readdirSync(folder) : [];
}

/** Waits until a folder's names are on the disk. Windows has no call for that: NTFS journals them itself. */
export function flushFolder(folder: string): void {
  if (process.platform !== "win32") flush(folder, "r");
}

function flush(place: string, flags: "r" | "r+"): void {
  const descriptor = fs.openSync(place, flags);
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** With `/` between folders, as the journal and every result have it. */
export function pathFrom(root: string, place: string): string {
  return relative(root, place).replaceAll(sep, "/");
}

/** Copies a file, symlink or folder to a free place, with modes and times. */
export function copy(from: string, to: string): void {
  const stats = fs.lstatSync(from);
  if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
  else if (stats.isDirectory()) {
    fs.mkdirSync(to);
    for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name));
  } else if (stats.isFile()) {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    // Windows flushes only what is open for writing.
    fs.chmodSync(to, 0o600);
    flush(to, "r+");
  } else throw new Error("a pipe, socket or device cannot be copied.");
  keepOwner(to, stats);
  if (!stats.isSymbolicLink()) fs.chmodSync(to, stats.mode);
  fs.lutimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** Only root may give a file away, and root is who would otherwise take it from its owner. */
export function keepOwner(place: string, { uid, gid }: fs.Stats): void {
  attempt(() => fs.lchownSync(place, uid, gid));
}

/** Deletes for good, read-only folders included. Only for what Squad itself made or holds a copy of. */
export function erase(place: string): void {
  const stats = look(place);
  if (!stats) return;
  if (stats.isDirectory()) {
    attempt(() => fs.chmodSync(place, 0o700));
    for (const name of fs.readdirSync(place)) erase(join(place, name));
    fs.rmdirSync(place);
  } else fs.unlinkSync(place);
}

export function bytesIn(place: string): number {
  const stats = look(place);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return fs.readdirSync(place).reduce((sum, name) => sum + bytesIn(join(place, name)), 0);
}
