import { memoize } from "@squad/formats/internal";
import { folderOf, foldersAbove, isWithin, nameOf } from "@squad/paths";
import { emptiedBy } from "../references/emptied-folders.ts";
import type { Survey } from "../survey.ts";
import type { Move } from "./archive-steps.ts";

/** Finds where a link to a plain folder should lead once the moves have emptied it, which may be to itself. Null if they do not. */
export function folderLocator(survey: Survey, moves: Move[]): (folder: string) => { moves: Move[]; to: string } | null {
  const byPath = new Map(moves.filter(({ work, to }) => to !== work.path).map((move) => [move.work.path, move]));
  const vacated = new Set([...byPath.keys()].flatMap(foldersAbove));
  const filled = new Set(moves.flatMap(({ to }) => foldersAbove(to)));
  return memoize((folder) => {
    if (!vacated.has(folder) || filled.has(folder)) return null;
    const leaving = emptiedBy(survey, folder, (path) => byPath.has(path))?.flatMap((path) => byPath.get(path) ?? []);
    if (!leaving) return null;
    // A link to `active/` means whatever is active, not what once was.
    if (nameOf(folder).toLowerCase() === "active") return { moves: leaving, to: folder };
    const homes = leaving.map(({ work, to }) => {
      const below = work.path.slice(folder.length);
      return to.endsWith(below) ? to.slice(0, -below.length) : folderOf(to);
    });
    const holdsAll = (candidate: string): boolean => homes.every((home) => isWithin(candidate, home));
    return { moves: leaving, to: foldersAbove(`${homes[0]}/`).findLast(holdsAll) ?? "" };
  });
}
