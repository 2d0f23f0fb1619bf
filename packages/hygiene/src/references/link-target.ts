import { posix } from "node:path";
import { folderOf, foldersAbove, inFolder, nameOf } from "@squad/paths";

/** The path that a link leads to. It starts with `..` if that is outside the project. */
export function linkTarget(from: string, written: string): string {
  const path = posix.join(written.startsWith("/") ? "." : folderOf(from) || ".", `./${written}`).replace(/\/$/, "");
  return path === "." ? "" : path;
}

/** Site generators and wikis serve `a.md` as `a` or `a.html`. A link to either means it, unless such a file exists. */
export function pageSource(target: string): string {
  return `${target.replace(/\.html$/, "")}.md`;
}

/** What only has the shape of a link: `[text](url)`, `handlers[i](event)`, `[plan]({{feature}}/plan.md)`. */
export function isPlaceholder(written: string): boolean {
  return !/[./]/.test(written) || /[{}<>$*…]|\.\.\.|^path\/to\//.test(written);
}

/**
 * The folder that a link such as `/plans/a` starts from: the `docs` folder that it is written in, which a site
 * generator serves as `/`, if only there it leads somewhere. Otherwise "", the project root.
 */
export function siteOf(from: string, written: string, exists: (path: string) => boolean): string {
  if (!written.startsWith("/")) return "";
  const target = linkTarget(from, written);
  const holdsIt = (folder: string): boolean =>
    exists(inFolder(folder, target)) || exists(inFolder(folder, pageSource(target)));
  return ["", ...foldersAbove(from).filter((folder) => nameOf(folder) === "docs")].find(holdsIt) ?? "";
}

/** Where a link leads, on a documentation site too. */
export function followLink(from: string, written: string, exists: (path: string) => boolean): string {
  return inFolder(siteOf(from, written, exists), linkTarget(from, written));
}
