import {
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { foldersAbove, inFolder } from "@squad/paths";

const MOST_FILES = 2000;
const MOST_BYTES = 50_000_000;

/** Each file's bytes, by its path from the project's root. */
export type Files = Map<string, Buffer>;

/** The plain files at or below `path`. Null if there are too many or they are too large to be a draft. */
export function readFiles(root: string, path: string): Files | null {
  const files: Files = new Map();
  const kindOf = (at: string): Pick<Dirent, "isFile" | "isDirectory"> | undefined =>
    lstatSync(join(root, at), { throwIfNoEntry: false });
  if (foldersAbove(path).some((folder) => !kindOf(folder)?.isDirectory())) return files;
  let room = MOST_BYTES;
  for (const pending = [path]; pending.length > 0; ) {
    const next = pending.pop() as string;
    const kind = kindOf(next);
    if (kind?.isDirectory()) {
      const names = readdirSync(join(root, next)).filter((name) => name !== ".git" && name !== "node_modules");
      pending.push(
        ...names
          .sort()
          .reverse()
          .map((name) => inFolder(next, name)),
      );
    } else if (kind?.isFile()) {
      room -= lstatSync(join(root, next)).size;
      if (room < 0 || files.size === MOST_FILES) return null;
      files.set(next, readFileSync(join(root, next)));
    }
  }
  return files;
}

/** In a folder of Squad's own, makes `path` hold just these files. A link on the way is replaced, never followed. */
export function replaceFiles(root: string, path: string, files: Files): void {
  const link = foldersAbove(path).find(
    (folder) => lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() === false,
  );
  if (link || existsSync(dirname(join(root, path)))) rmSync(join(root, link ?? path), { recursive: true, force: true });
  for (const [file, bytes] of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), bytes);
  }
}

export function changedFiles(before: Files, after: Files): Files {
  return new Map([...after].filter(([path, bytes]) => !before.get(path)?.equals(bytes)));
}
