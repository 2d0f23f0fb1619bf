import { isTemplate, memoize } from "@squad/formats/internal";
import { folderOf, foldersAbove, inFolder, nameOf } from "@squad/paths";
import { followLink, isPlaceholder, pageSource } from "../references/link-target.ts";
import type { Survey } from "../survey.ts";
import { linkGuesser, type Meant } from "./meant-link.ts";

export interface BrokenLink {
  path: string;
  line: number;
  /** The path in the link, decoded. */
  written: string;
  /** Where it leads, in the project. */
  target: string;
  meant: Meant | null;
}

export async function findBrokenLinks(survey: Survey): Promise<BrokenLink[]> {
  const deadEndOf = await deadEndFinder(survey);
  const broken: BrokenLink[] = [];
  for (const { path, outline } of await survey.outlines()) {
    if (outline.links.length === 0 || isTemplate(path)) continue;
    for (const [written, line] of outline.links) {
      const target = deadEndOf(path, written);
      if (target !== null) broken.push({ path, line, written, target, meant: null });
    }
  }
  if (broken.length === 0) return [];
  const guess = await linkGuesser(survey, broken);
  for (const link of broken) link.meant = guess(link);
  return broken;
}

/** Makes a function that gives the path that a link leads to if nothing is there, and else null. */
async function deadEndFinder({
  workspace,
  exists,
  statuses,
}: Survey): Promise<(path: string, written: string) => string | null> {
  const up = (await workspace.repository())?.prefix.replace(/[^/]+/g, "..") ?? "";
  const leadsSomewhere = (target: string, written: string): boolean =>
    exists(target) ||
    exists(pageSource(target)) ||
    exists(`${target}.mdx`) ||
    // From the top of a monorepo; or a route of a site, which no file need stand behind.
    (written.startsWith("/") && (exists(up + target) || !nameOf(target).includes("."))) ||
    // log4brains serves this folder itself, and links to it in the index that it writes.
    written.startsWith("/l4b-static/") ||
    // Out of the repository, as in GitHub's `../../issues/1`; or into a submodule that is not checked out.
    `${target}/`.startsWith(`${up}../`) ||
    foldersAbove(target).some(
      (folder) => statuses?.get(folder) === "tracked" && !exists(`${folder}/.git`) && exists(`${folder}/`),
    );
  // Specs of one folder often have the same links.
  const testIn = memoize((folder: string) =>
    memoize((written: string) => {
      const target = followLink(inFolder(folder, "_"), written, exists);
      return isPlaceholder(written) || leadsSomewhere(target, written) ? null : target;
    }),
  );
  return (path, written) => testIn(folderOf(path))(written);
}
