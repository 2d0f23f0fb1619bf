import { folderOf, inFolder, nameOf } from "@squad/paths";
import type { Convention, ProjectFiles, ToolSign } from "./convention.ts";
import { parsedOnce } from "./parsed-once.ts";

const STORY =
  /(^|\/)(implementation-artifacts|sprint-artifacts|stories)\/([^/]+\/)?(spec-)?\d+[a-z]?[-.]\d+[^/]*\.md$/i;
const RETRO = /^((?:.*\/)?(?:implementation|sprint)-artifacts)\/(?:[^/]+\/)?(epic-[^/]*retro[^/]*)$/i;
const ENTRY = /^[ \t]+["']?([\w.-]+)["']? *: *["']?([\w-]+)/gm;
const CLOSED = /^(done|completed?|cancell?ed|descoped|superseded)$/i;
const EPIC_OF_STORY = /^(?:spec-)?(\d+[a-z]?)[-.]\d/i;
// Version 4 has no sprint file, and calls its stories `2.3.story.md`.
const DOTTED = /^(\d+)\.(\d+)\D/;

const sprintStatus = parsedOnce((text) => {
  const statuses = new Map(
    Array.from(text.matchAll(ENTRY), ([, key = "", status = ""]) => [key.toLowerCase(), status]),
  );
  const open = [...statuses].filter(([, status]) => !CLOSED.test(status));
  return { statuses, openEpics: new Set(open.flatMap(([key]) => EPIC_OF_STORY.exec(key)?.[1] ?? [])) };
});

export const bmad: Convention = {
  name: "BMAD",
  work: /(^|\/)(implementation|sprint)-artifacts\//i,
  // In its planning documents, `status: complete` means that the writing is finished.
  // It builds a story of a spec's folder again if the story's file is gone.
  records:
    /(^|\/)(_bmad\/|\.bmad(-[^/]+)?\/|project-context\.md$|planning-artifacts\/(?![^/]*(report|change-proposal)[^/]*$)|implementation-artifacts\/deferred-work\.md$|_bmad-output\/specs\/spec-[^/]+\/|specs\/spec-[^/]+\/stories\/)/i,
  reports:
    /(^|\/)((implementation|sprint)-artifacts\/([^/]+\/)?epic-[^/]*retro|(planning|implementation)-artifacts\/[^/]*(validation|readiness)-report)[^/]*$/i,
  // The next retrospective looks for this one, anywhere below that folder.
  archive: (path) => (RETRO.test(path) ? path.replace(RETRO, "$1/archive/$2") : null),
  stillNeeds(path, files): string | null {
    if (!STORY.test(path)) return null;
    const sprints = sprintsOf(path, files);
    if (sprints.length === 0)
      return isLastStory(path, files)
        ? "BMAD numbers the next story from it, and without it starts again at 1.1."
        : null;
    const epic = EPIC_OF_STORY.exec(nameOf(path).toLowerCase())?.[1] ?? "";
    const isOpen = sprints.some(({ openEpics }) => openEpics.has(epic));
    return isOpen ? `BMAD reads it for the stories of epic ${epic} that are still open.` : null;
  },
  sign(path, files): ToolSign | null {
    if (!STORY.test(path)) return null;
    const key = nameOf(path).slice(0, -".md".length).toLowerCase();
    const status = sprintsOf(path, files)
      .map(({ statuses }) => statuses.get(key))
      .find(Boolean);
    return status ? { done: CLOSED.test(status), detail: `sprint-status.yaml says "${status}".` } : null;
  },
};

function sprintsOf(story: string, files: ProjectFiles): NonNullable<ReturnType<typeof sprintStatus>>[] {
  return [folderOf(story), folderOf(folderOf(story))].flatMap(
    (folder) => sprintStatus(files, inFolder(folder, "sprint-status.yaml")) ?? [],
  );
}

function isLastStory(path: string, files: ProjectFiles): boolean {
  const [, epic, story] = DOTTED.exec(nameOf(path)) ?? [];
  const isLater = (name: string): boolean => {
    const [, otherEpic, otherStory] = DOTTED.exec(name) ?? [];
    return Number(otherEpic) > Number(epic) || (otherEpic === epic && Number(otherStory) > Number(story));
  };
  return epic !== undefined && files.list(folderOf(path)).findLast(isLater) === undefined;
}
