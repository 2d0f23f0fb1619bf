import { addTo } from "../collections.ts";
import { GlobIndex } from "./glob-index.ts";
import { FilePattern } from "./overlap.ts";

/** A declared path, folder or glob. */
export interface Entry {
  file: string;
  /** Other entries that overlap it. Of two that overlap, the narrower lists the other. */
  broader: Entry[];
}

interface Indexed extends Entry {
  pattern: FilePattern;
}

/** Finds every overlap among the files without comparing every pair, and gives each list as entries. */
export function indexFiles(lists: readonly string[][]): Entry[][] {
  const entries = new Map<string, Indexed>();
  const byText = new Map<string, Indexed[]>();
  function entryOf(file: string): Entry {
    const known = entries.get(file);
    if (known) return known;
    const entry = { file, broader: [], pattern: new FilePattern(file) };
    entries.set(file, entry);
    addTo(byText, entry.pattern.text, entry);
    return entry;
  }
  const indexed = lists.map((files) => files.map(entryOf));
  const globs = new GlobIndex([...entries.values()].filter(({ pattern }) => pattern.isGlob));
  for (const entry of entries.values()) {
    const { pattern, broader } = entry;
    for (let path = pattern.text; ; path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) {
      for (const other of byText.get(path) ?? []) if (other !== entry) broader.push(other);
      if (path === "") break;
    }
    for (const other of globs.candidatesFor(pattern)) {
      if (isBroader(other.pattern, pattern) && other.pattern.overlaps(pattern)) broader.push(other);
    }
  }
  return indexed;
}

/** Any order would be right. This one keeps the lists short. */
function isBroader(glob: FilePattern, other: FilePattern): boolean {
  const longer = other.base.length - glob.base.length || other.text.length - glob.text.length;
  return !other.isGlob || longer > 0 || (longer === 0 && glob.text < other.text);
}
