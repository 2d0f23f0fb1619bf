import { memoize } from "@squad/formats/internal";
import { folderOf } from "@squad/paths";
import type { PathTest } from "../protection/globs.ts";

/** Preferred globs rank first, in order. Then comes the outermost folder of the path that `keepOrder` names. */
export function ranking(prefer: PathTest[], keepOrder: string[]): (path: string) => number | null {
  const names = keepOrder.map((name) => name.toLowerCase().replace(/\/+$/, ""));
  return memoize((path) => {
    const preferred = prefer.findIndex((matches) => matches(path));
    if (preferred >= 0) return preferred;
    const folder = folderOf(path)
      .toLowerCase()
      .split("/")
      .find((name) => names.includes(name));
    return folder === undefined ? null : prefer.length + names.indexOf(folder);
  });
}
