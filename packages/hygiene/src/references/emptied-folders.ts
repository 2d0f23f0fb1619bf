import { readdirSync } from "node:fs";
import { inFolder } from "@squad/paths";
import type { Survey } from "../survey.ts";

/**
 * What leaves a folder, if that is all that it holds; else null. Git keeps no empty folder, so a link to it would break.
 * `leaves` may say yes to a whole folder.
 */
export function emptiedBy(survey: Survey, folder: string, leaves: (path: string) => boolean): string[] | null {
  const leaving: string[] = [];
  const empties = (inside: string): boolean =>
    readdirSync(`${survey.workspace.root}/${inside}`, { withFileTypes: true }).every((entry) => {
      const path = inFolder(inside, entry.name);
      if (leaves(path)) return leaving.push(path) > 0;
      return entry.isDirectory() ? empties(path) : entry.name === ".DS_Store";
    });
  return empties(folder) && leaving.length > 0 ? leaving : null;
}
