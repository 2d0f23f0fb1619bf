import { groupBy, memoize } from "@squad/formats/internal";
import { fold, folderOf, inFolder, nameOf } from "@squad/paths";

/**
 * Makes a function that gives a path as the disk spells it, or null if nothing or several things have that name in some
 * case. It goes by folders' listings, since macOS and Windows open a file under any case and a code host does not.
 */
export function spellingIn(list: (folder: string) => string[] | null): (path: string) => string | null {
  const namesIn = memoize((folder: string): Set<string> | null => {
    try {
      return new Set(list(folder));
    } catch (error) {
      // A folder that may be entered and not listed cannot say.
      return (error as NodeJS.ErrnoException).code === "EACCES" ? null : new Set();
    }
  });
  const byFoldedName = memoize((folder: string) => groupBy(namesIn(folder) ?? [], fold));
  const spell = (folder: string, name: string): string | null => {
    if (name === ".." || name === "." || (namesIn(folder)?.has(name) ?? true)) return name;
    const alike = byFoldedName(folder).get(fold(name)) ?? [];
    // macOS may store a name decomposed that git and the link have composed.
    if (alike.some((each) => each.normalize("NFC") === name.normalize("NFC"))) return name;
    return alike.length === 1 ? (alike[0] ?? null) : null;
  };
  const spellPath = (path: string): string | null => {
    const [folder, name] = [spellFolder(folderOf(path)), nameOf(path)];
    if (folder === null || name === "") return folder;
    const found = spell(folder, name);
    return found === null ? null : inFolder(folder, found);
  };
  const spellFolder = memoize((folder: string): string | null => (folder === "" ? "" : spellPath(folder)));
  return spellPath;
}
