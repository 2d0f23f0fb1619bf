import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { copyFile } from "node:fs/promises";

// A name that is not UTF-8 is read with U+FFFD in place of some bytes, and as text it then leads nowhere.
// Here each character stands for one byte.

export function isGarbled(path: string): boolean {
  return path.includes("\uFFFD");
}

/** Changes when any file is written that a garbled path may stand for. */
export function garbledStamp(top: string, path: string): string {
  const stats = filesMeant(top, path).map((file) => lstatSync(bytesOf(top, file)));
  return stats.map(({ size, mtimeMs }) => `${size} ${mtimeMs}`).join(" ");
}

/** Copies every file that a garbled path may stand for, under its true name. */
export async function copyGarbled(from: string, to: string, path: string): Promise<void> {
  for (const file of filesMeant(from, path)) {
    mkdirSync(bytesOf(to, file.slice(0, file.lastIndexOf("/"))), { recursive: true });
    await copyFile(bytesOf(from, file), bytesOf(to, file));
  }
}

function filesMeant(top: string, path: string): string[] {
  const below = (folder: string, [wanted, ...rest]: string[]): string[] =>
    rawNamesIn(bytesOf(top, folder))
      .filter((name) => wanted === undefined || name.toString() === wanted)
      .flatMap((name) => {
        const found = `${folder}/${name.toString("latin1")}`;
        const stats = lstatSync(bytesOf(top, found), { throwIfNoEntry: false });
        return stats?.isDirectory() ? below(found, rest) : stats?.isFile() && rest.length === 0 ? found : [];
      });
  return below("", path.split("/"));
}

function rawNamesIn(folder: Buffer): Buffer[] {
  try {
    return readdirSync(folder, "buffer");
  } catch {
    return [];
  }
}

function bytesOf(top: string, raw: string): Buffer {
  return Buffer.concat([Buffer.from(top), Buffer.from(raw, "latin1")]);
}
