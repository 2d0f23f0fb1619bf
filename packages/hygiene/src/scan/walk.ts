import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { isMarkdown } from "@squad/formats/internal";
import { inFolder } from "@squad/paths";
import { isAbsence } from "../files.ts";
import { HygieneError } from "../hygiene-error.ts";
import type { Workspace } from "../workspace.ts";

export interface Walked {
  files: string[];
  symlinks: string[];
  /** The names in each folder that could be listed. */
  listings: Map<string, string[]>;
}

const LEFT_OUT = /(^|\/)(node_modules|\.git|\.squad\/\.(state|cache)|\.(state|cache)\/(trash|worktrees))$/;

/**
 * Everything under `paths`, git-ignored or not, but for dependencies, other repositories and Squad's own state. A folder
 * that cannot be listed is an error, unless there is an `onUnreadable`. No glob would do: `**` stops at a line break.
 */
export function walk({ root, warn }: Workspace, paths: string[], onUnreadable = refuse): Walked {
  const walked: Walked = { files: [], symlinks: [], listings: new Map() };
  const entriesOf = (folder: string): Dirent[] => {
    try {
      const entries = readdirSync(`${root}/${folder}`, { withFileTypes: true });
      walked.listings.set(
        folder,
        entries.map(({ name }) => name),
      );
      return entries;
    } catch (error) {
      if (!isAbsence(error))
        onUnreadable(`${folder || "."} cannot be listed (${(error as NodeJS.ErrnoException).code}).`);
      return [];
    }
  };
  const visit = (folder: string): void => {
    const entries = entriesOf(folder);
    if (folder !== "" && entries.some(({ name }) => name === ".git")) return;
    for (const entry of entries) {
      const path = inFolder(folder, entry.name);
      if (entry.name.includes("\ufffd") && !existsSync(`${root}/${path}`)) {
        if (entry.isDirectory() || isMarkdown(path)) warn(`${path} is skipped: its name is not UTF-8. Rename it.`);
      } else if (entry.isFile()) walked.files.push(path);
      else if (entry.isSymbolicLink()) walked.symlinks.push(path);
      else if (entry.isDirectory() && !LEFT_OUT.test(path)) visit(path);
    }
  };
  for (const top of paths) {
    if (statSync(`${root}/${top}`).isDirectory()) visit(top);
    else walked.files.push(top);
  }
  return walked;
}

function refuse(cause: string): void {
  throw new HygieneError("unreadable-file", `${cause} Check its permissions, or name the folders that you mean.`);
}
