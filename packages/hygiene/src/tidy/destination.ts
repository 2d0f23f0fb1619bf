import { DONE_FOLDER, type Layout } from "@squad/formats/internal";
import { folderOf, foldersAbove, inFolder, isWithin, nameOf } from "@squad/paths";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";

const IS_DONE_FOLDER = new RegExp(`^${DONE_FOLDER}$`, "i");
const FOLDER_OF_WORK =
  /^[._]?(specs?|plans?|brainstorms|todos|stories|tasks|drafts|proposals|prps|\w+-(plans|artifacts))$/i;
const STAGE = /^(active|current|wip|in[-_]progress|pending|open|todo)$/i;

/** Where its convention or its project already puts finished work; else the project's one archive. */
export function destinationOf(survey: Survey, { conventions, files }: Layout, { path, verdict }: Judged): string {
  const byConvention = conventions.map((each) => each.archive?.(path, files)).find(Boolean);
  if (byConvention && (verdict !== "abandoned" || !/\/(completed|resolved)\//.test(byConvention))) return byConvention;
  const { roots, workspace } = survey;
  const above = verdict === "report" ? [] : foldersAbove(path);
  const doneFolderIn = (folder: string): string | undefined =>
    files
      .list(folder)
      .filter((name) => IS_DONE_FOLDER.test(name) && (verdict === "done" || /archive/i.test(name)))
      .find((name) => files.list(inFolder(folder, name)).length > 0);
  const homes = above.filter((folder) => roots.standing.includes(folder) || FOLDER_OF_WORK.test(nameOf(folder)));
  const outermost = homes[0] ?? folderOf(path);
  const top = above.findLast((folder) => isWithin(outermost, folder) && doneFolderIn(folder)) ?? homes.at(-1);
  if (top === undefined) {
    const { archive } = workspace.settings;
    const beside = folderOf(archive);
    return inFolder(archive, beside && isWithin(beside, path) ? path.slice(beside.length + 1) : undotted(path));
  }
  const below = path.slice(top.length + 1).split("/");
  const rest = below.slice(below.length > 1 && STAGE.test(below[0] ?? "") ? 1 : 0);
  return [top, doneFolderIn(top) ?? "archive", ...rest].join("/");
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
