import { folderOf, inFolder, nameOf } from "@squad/paths";
import type { Convention, ToolSign } from "./convention.ts";
import { parsedOnce } from "./parsed-once.ts";

const STORY = /(^|\/)(implementation-artifacts|sprint-artifacts|stories)\/([^/]+\/)?\d+[a-z]?[-.]\d+[^/]*\.md$/i;
const ENTRY = /^[ \t]+["']?([\w.-]+)["']? *: *["']?([\w-]+)/gm;

const sprintStatus = parsedOnce(
  (text) => new Map(Array.from(text.matchAll(ENTRY), ([, key = "", status = ""]) => [key.toLowerCase(), status])),
);

export const bmad: Convention = {
  name: "BMAD",
  work: /(^|\/)(implementation|sprint)-artifacts\//i,
  // In its planning documents, `status: complete` means that the writing is finished.
  records:
    /(^|\/)(_bmad\/|\.bmad(-[^/]+)?\/|project-context\.md$|planning-artifacts\/(?![^/]*(report|change-proposal)[^/]*$))/i,
  reports:
    /(^|\/)((implementation|sprint)-artifacts\/([^/]+\/)?epic-[^/]*retro|(planning|implementation)-artifacts\/[^/]*(validation|readiness)-report)[^/]*$/i,
  sign(path, files): ToolSign | null {
    if (!STORY.test(path)) return null;
    const key = nameOf(path).slice(0, -".md".length).toLowerCase();
    const status = [folderOf(path), folderOf(folderOf(path))]
      .map((folder) => sprintStatus(files, inFolder(folder, "sprint-status.yaml"))?.get(key))
      .find(Boolean);
    if (!status) return null;
    const done = /^(done|completed?|cancell?ed|descoped|superseded)$/i.test(status);
    return { done, detail: `sprint-status.yaml says "${status}".` };
  },
};
