import { basename } from "node:path";
import { fold, nameOf, projectPath } from "@squad/paths";
import type { Survey } from "../survey.ts";

// A home folder, or where a container or a CI job has the project.
const HOME = /^(?:(?:\/mnt)?\/[a-z]:?)?\/(?:home|Users)\/[^/]+\/|^(?:~|\/root|\/workspaces?)\//i;
const NO_PROJECT =
  /(^|\/)(\.[^/]+|node_modules|site-packages|Library|AppData)(\/|$)|(^|\/)(Downloads|Desktop|Documents)$/;

export interface MachinePath {
  /** The folder on the author's machine that seems to be the project. */
  checkout: string;
  /** The rest: a path in the project. */
  path: string;
  /** A bare name such as README.md, deep in a home folder, could be another project's. */
  sure: boolean;
}

export function isMachinePath(root: string, written: string): boolean {
  return HOME.test(written) || written.startsWith(`${root}/`);
}

/** Reads a path on its author's machine as one in the project: the longest ending for which `isKnown` holds. */
export function readMachinePath(
  { workspace, exists }: Survey,
  written: string,
  isKnown: (path: string) => boolean,
): MachinePath | null {
  const { root } = workspace;
  const here = written.startsWith(`${root}/`) ? projectPath(root, written) : null;
  if (here) return isKnown(here) ? { checkout: root, path: here, sure: true } : null;
  const home = HOME.exec(written)?.[0];
  const parts = home ? written.slice(home.length).split("/").filter(Boolean) : [];
  if (parts.includes("..")) return null;
  for (let start = 1; start < parts.length; start++) {
    const [folder, path] = [parts.slice(0, start).join("/"), parts.slice(start).join("/")];
    if (!isKnown(path)) continue;
    const isNamesake = fold(nameOf(folder)) === fold(basename(root));
    if (!isNamesake && NO_PROJECT.test(folder)) return null;
    // Where a folder before it is the project's own, the file is gone and this is another of its name.
    if (!isNamesake && parts.slice(1, start).some(exists)) return null;
    return { checkout: home + folder, path, sure: isNamesake || path.includes("/") || start === 1 };
  }
  return null;
}
