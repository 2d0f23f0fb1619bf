import { isAbsolute, relative, resolve, sep } from "node:path";

// Paths here are relative to the project root, with `/`. The root itself is "".

/** People write a path or a word in any case, and on macOS and Windows such a path works. */
export function fold(text: string): string {
  return text.toLowerCase().normalize("NFC");
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function inFolder(folder: string, path: string): string {
  return folder && path ? `${folder}/${path}` : folder || path;
}

/** Whether `path` is `folder` or under it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));
}

/** The folders above a path, outermost first, without the project root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

/** Null for a path outside the project. */
export function projectPath(root: string, path: string): string | null {
  const inside = relative(root, resolve(root, path));
  return isAbsolute(inside) || inside.split(sep)[0] === ".." ? null : inside.replaceAll(sep, "/");
}

/** Whether one of the system's absolute, normalised paths is `folder` or under it. Letter case counts. */
export function holdsPlace(folder: string, place: string): boolean {
  return place === folder || place.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** By code unit, so that order does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}
