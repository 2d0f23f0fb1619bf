import { isTemplate } from "@squad/formats/internal";
import { foldersAbove, nameOf } from "@squad/paths";
import { followLink, isPlaceholder, pageSource } from "../references/link-target.ts";
import type { Survey } from "../survey.ts";
import { linkGuesser, type Meant } from "./meant-link.ts";

export interface BrokenLink {
  path: string;
  line: number;
  /** The path in the link, decoded. */
  written: string;
  meant: Meant | null;
}

export async function findBrokenLinks(survey: Survey): Promise<BrokenLink[]> {
  const isBroken = await brokenTest(survey);
  const broken = (await survey.outlines())
    .filter(({ path, outline }) => outline.links.length > 0 && !isTemplate(path))
    .flatMap(({ path, outline }) =>
      outline.links.flatMap(([written, line]) => (isBroken(path, written) ? { path, line, written } : [])),
    );
  if (broken.length === 0) return [];
  const guess = await linkGuesser(survey, broken);
  return broken.map((link) => ({ path: link.path, line: link.line, written: link.written, meant: guess(link) }));
}

async function brokenTest({
  workspace,
  exists,
  statuses,
}: Survey): Promise<(path: string, written: string) => boolean> {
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
  return (path, written) => !isPlaceholder(written) && !leadsSomewhere(followLink(path, written, exists), written);
}
