import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Convention, conventionsWith, decode, type Layout, memoize } from "@squad/formats/internal";
import type { Settings } from "../settings.ts";
import type { Survey } from "../survey.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR"]);

/** The project's conventions, and its files as they are for one request. */
export function layoutOf({ workspace: { root, settings }, scanned }: Survey): Layout {
  return {
    conventions: conventionsOf(settings),
    files: {
      read: (path) => unlessAbsent(() => decode(readFileSync(join(root, path)))),
      list: memoize((folder) =>
        (scanned.listings.get(folder) ?? unlessAbsent(() => readdirSync(join(root, folder))) ?? []).toSorted(),
      ),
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
