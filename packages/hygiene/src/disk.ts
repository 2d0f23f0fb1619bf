import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { inFolder, projectPath } from "@squad/paths";
import { nullIfAbsent } from "./files.ts";
import { lastingStamp } from "./scan/read-record.ts";

export interface DiskEntry {
  kind: "file" | "folder" | "symlink" | "other";
  /** Of the file that it is or leads to, if any. The stamp is empty if that changed too recently to tell. */
  content: { size: number; stamp: string } | null;
}

/** Null if nothing is there. */
export function inspect(file: string, now: number): DiskEntry | null {
  const own = nullIfAbsent(() => lstatSync(file, { throwIfNoEntry: false }));
  if (!own) return null;
  const end = own.isSymbolicLink() && existsSync(file) ? statSync(file) : own;
  return { kind: kindOf(own), content: end.isFile() ? { size: end.size, stamp: lastingStamp(end, now) } : null };
}

function kindOf(stats: Stats): DiskEntry["kind"] {
  return stats.isFile() ? "file" : stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "symlink" : "other";
}

/** Null if there is no such folder. */
export function listFolder(folder: string): string[] | null {
  return nullIfAbsent(() => readdirSync(folder));
}

/** The path that a symlink names, and the one that it leads to in the end. Outside the project, each is "". */
export function endsOfSymlink(root: string, path: string): string[] {
  const symlink = join(root, path);
  return [
    resolve(dirname(symlink), readlinkSync(symlink)),
    ...(existsSync(symlink) ? [realpathSync(symlink)] : []),
  ].map((end) => projectPath(root, end) ?? "");
}

export interface BundleFile {
  path: string;
  mtime: number;
  /** A folder that is never looked into, or a socket or the like: the bundle cannot be removed with it. */
  foreign: boolean;
}

/** All that would go with a bundle's folder, dot files and symlinks too. */
export function listBundle(root: string, folder: string): BundleFile[] {
  return readdirSync(join(root, folder)).flatMap((name) => {
    const path = inFolder(folder, name);
    const leftOut = name === ".git" || name === "node_modules";
    // A name that is not UTF-8 cannot be found again.
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isDirectory() && !leftOut) return listBundle(root, path);
    return {
      path,
      mtime: Math.floor(stats?.mtimeMs ?? Date.now()),
      foreign: leftOut || !(stats?.isFile() || stats?.isSymbolicLink()),
    };
  });
}
