import { type Convention, conventionsWith, decode, type Layout, memoize } from "@squad/formats/internal";
import type { Settings } from "../settings.ts";
import type { Survey } from "../survey.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR"]);

/** The project's conventions, and its files as they are for one request. */
export function layoutOf({ workspace: { settings }, world }: Survey): Layout {
  return {
    conventions: conventionsOf(settings),
    files: {
      read: (path) => unlessAbsent(() => decode(world.read(path))),
      list: memoize((folder) => (world.namesIn(folder) ?? []).toSorted()),
    },
  };
}

export function conventionsOf({ conventions, archive }: Settings): Convention[] {
  return conventionsWith([...conventions, { name: "specs.archive", archive }]);
}

function unlessAbsent<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (ABSENT.has((error as NodeJS.ErrnoException).code ?? "")) return null;
    throw error;
  }
}
