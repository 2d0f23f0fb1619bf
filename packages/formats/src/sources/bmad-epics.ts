import { folderOf, inFolder } from "@squad/paths";
import { readListText } from "./list-items.ts";
import { type Reading, textAt } from "./task-source.ts";

interface Planned {
  path: string;
  title: string;
  text: string;
}

/** What BMAD's epic files say of each epic (`4`) and story (`4.3`). A story in the backlog is written only there. */
export function epicsBeside(folder: string, { list, read }: Reading): Map<string, Planned> {
  const above = folderOf(folder);
  const homes = [inFolder(above, "planning-artifacts"), folder, above, inFolder(above, "prd")];
  const found = new Map<string, Planned>();
  for (const home of homes.flatMap((each) => [each, inFolder(each, "epics")])) {
    for (const name of list(home)
      .filter((each) => /epic.*\.md$/i.test(each) && !/retro/i.test(each))
      .sort()) {
      const path = inFolder(home, name);
      const headings = [...new Set(readListText(textAt(read, path)).headings)].filter((each) => each !== undefined);
      for (const heading of headings) {
        const [, kind, id = "", title = ""] = /^\W*(epic|story) (\w+(?:[.-]\w+)?)\W*(.*)/i.exec(heading.text) ?? [];
        const key = id.replace("-", ".").toLowerCase();
        if (!kind || found.has(key)) continue;
        const below = /story/i.test(kind) ? headings.filter((each) => each.path.includes(heading)) : [heading];
        const lines = below.flatMap((each) => [`${"#".repeat(each.level)} ${each.text}`, ...each.prose]);
        found.set(key, {
          path,
          title,
          text: lines
            .join("\n")
            .replace(/\n-{3,}\s*$/, "")
            .trim(),
        });
      }
    }
  }
  return found;
}
