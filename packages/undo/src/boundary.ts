import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { holdsPlace } from "@squad/paths";
import { look } from "./files.ts";
import { codeOf, Obstacle } from "./obstacle.ts";

/** Decides which places a change may touch: inside the project, and neither git's folder nor the trash. */
export class Boundary {
  readonly root: string;
  readonly trash: string;

  constructor(
    root: string,
    trash: string,
    /** Where the project was before its folder was renamed. */
    readonly formerRoots: readonly string[] = [],
  ) {
    this.root = realpathSync.native(root);
    this.trash = realPlace(trash);
  }

  /** Where `path` really is. Symlinks are followed up to its last part, and afresh on every call. */
  locate(path: string): string {
    if (path.includes("\0") || path.split("/").some((part) => part === "" || part === "." || part === "..")) {
      throw new Obstacle("outside-project", `${path} is not a plain path inside the project.`);
    }
    const given = join(this.root, path);
    const place = join(realPlace(dirname(given)), basename(given));
    if (place === this.root || !holdsPlace(this.root, place)) {
      throw new Obstacle("outside-project", `${path} is reached through a symlink that leaves the project.`);
    }
    if (place.slice(this.root.length).split(sep).some(isGitName)) {
      throw new Obstacle("outside-project", `${path} belongs to git.`);
    }
    if (holdsPlace(place, this.trash) || (holdsPlace(this.trash, place) && !holdsPlace(this.trash, this.root))) {
      throw new Obstacle("outside-project", `${path} holds the trash, or is part of it.`);
    }
    return place;
  }
}

/** Resolves the symlinks in as much of a path as exists. */
export function realPlace(place: string): string {
  try {
    return realpathSync.native(place);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
    return join(realPlace(dirname(place)), basename(place));
  }
}

export function holdsRepository(folder: string): boolean {
  return readdirSync(folder, { withFileTypes: true }).some(
    (entry) => isGitName(entry.name) || (entry.isDirectory() && holdsRepository(join(folder, entry.name))),
  );
}

/** The folders above a project path, nearest first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

export function missingFoldersAbove({ root }: Boundary, path: string): string[] {
  return foldersAbove(path).filter((folder) => !look(join(root, folder)));
}

// macOS does not tell upper from lower case.
function isGitName(name: string): boolean {
  return name.toLowerCase() === ".git";
}
