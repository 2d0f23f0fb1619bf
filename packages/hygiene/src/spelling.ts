import { readdirSync } from "node:fs";
import { groupBy, memoize } from "@squad/formats/internal";
import { fold, inFolder } from "@squad/paths";

/**
 * Makes a function that gives a path as the disk spells it, or null if nothing or several things have that name in some
 * case. It goes by folders' listings, since macOS and Windows open a file under any case and a code host does not.
 */
export function spellingIn(root: string): (path: string) => string | null {
  const namesIn = memoize((folder: string): Map<string, string[]> | null => {
    try {
      return groupBy(readdirSync(`${root}/${folder}`), fold);
    } catch (error) {
      // A folder that may be entered and not listed cannot say.
      return (error as NodeJS.ErrnoException).code === "EACCES" ? null : new Map();
    }
  });
  return (path) => {
    let spelled = "";
    for (const name of path.split("/").filter(Boolean)) {
      const alike =
        name === ".." || name === "." ? [name] : (namesIn(spelled) ?? new Map([[fold(name), [name]]])).get(fold(name));
      // macOS may store a name decomposed that git and the link have composed.
      const isExact = alike?.some((each) => each.normalize("NFC") === name.normalize("NFC"));
      const found = isExact ? name : alike?.length === 1 ? alike[0] : undefined;
      if (found === undefined) return null;
      spelled = inFolder(spelled, found);
    }
    return spelled;
  };
}
