import { DONE_FOLDER, type Layout, memoize } from "@squad/formats/internal";
import { folderOf, foldersAbove, inFolder, isWithin, nameOf } from "@squad/paths";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";

const IS_DONE_FOLDER = new RegExp(`^${DONE_FOLDER}$`, "i");
const FOLDER_OF_WORK =
  /^[._]?(specs?|plans?|brainstorms|todos|stories|tasks|drafts|proposals|prps|\w+-(plans|artifacts))$/i;
const STAGE = /^(active|current|wip|in[-_]progress|pending|open|todo)$/i;

/** Finds where its convention or its project already puts finished work; else the project's one archive. */
export function destinations({ roots, workspace }: Survey, { conventions, files }: Layout): (unit: Judged) => string {
  const { archive } = workspace.settings;
  const doneFoldersIn = memoize((folder: string) =>
    files.list(folder).filter((name) => IS_DONE_FOLDER.test(name) && files.list(inFolder(folder, name)).length > 0),
  );
  const archiveOf = (folder: string, isDone: boolean): string | null => {
    // What was never finished does not belong under `completed/`.
    const existing = (each: string): string | undefined =>
      doneFoldersIn(each).find((name) => isDone || /archive/i.test(name));
    const above = folder ? foldersAbove(`${folder}/`) : [];
    const homes = above.filter((each) => roots.standing.includes(each) || FOLDER_OF_WORK.test(nameOf(each)));
    const top = above.findLast((each) => isWithin(homes[0] ?? folder, each) && existing(each)) ?? homes.at(-1);
    if (top === undefined) return null;
    const below = folder.slice(top.length).split("/").filter(Boolean);
    return [top, existing(top) ?? "archive", ...below.slice(STAGE.test(below[0] ?? "") ? 1 : 0)].join("/");
  };
  const [forDone, forAbandoned] = [
    memoize((folder: string) => archiveOf(folder, true)),
    memoize((folder: string) => archiveOf(folder, false)),
  ];

  return ({ path, verdict }) => {
    for (const convention of conventions) {
      const to = convention.archive?.(path, files);
      if (to && (verdict !== "abandoned" || !/\/(completed|resolved)\//.test(to))) return to;
    }
    const folder = verdict === "report" ? null : (verdict === "done" ? forDone : forAbandoned)(folderOf(path));
    if (folder) return inFolder(folder, nameOf(path));
    const beside = folderOf(archive);
    return inFolder(archive, beside && isWithin(beside, path) ? path.slice(beside.length + 1) : undotted(path));
  };
}

/** Under `.planning/` in the archive, a file would be taken for that tool's. */
function undotted(path: string): string {
  return path.replace(/^\./, "");
}

/** Agents use a name such as FIX_COMPLETE.md again and again, so a later one gets a number. */
export function freeName(to: string, isTaken: (path: string) => boolean): string {
  let free = to;
  for (let number = 2; isTaken(free); number++) free = to.replace(/(?=\.\w+$)|$/, `-${number}`);
  return free;
}
