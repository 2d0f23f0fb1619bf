import { memoize } from "../collections.ts";
import type { ProjectFiles } from "./convention.ts";

/** A tool's state file speaks of many pieces of work, and is parsed once for all of them. Null if it is not there. */
export function parsedOnce<Parsed>(
  parse: (text: string) => Parsed,
): (files: ProjectFiles, path: string) => Parsed | null {
  const known = new WeakMap<ProjectFiles, (path: string) => Parsed | null>();
  return (files, path) => {
    const read =
      known.get(files) ??
      memoize((each: string) => {
        const text = files.read(each);
        return text === null ? null : parse(text);
      });
    known.set(files, read);
    return read(path);
  };
}
