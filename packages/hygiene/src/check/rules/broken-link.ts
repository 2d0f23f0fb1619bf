import { groupBy, isTemplate } from "@squad/formats/internal";
import { foldersAbove, nameOf } from "@squad/paths";
import { followLink, isPlaceholder, linkTarget, pageSource } from "../../references/link-target.ts";
import type { Problem, Rule } from "../rule.ts";

export const brokenLink: Rule = async ({ survey, works, exists }) => {
  const up = (await survey.workspace.repository())?.prefix.replace(/[^/]+/g, "..") ?? "";
  const byName = groupBy(survey.specs, ({ path }) => nameOf(path).toLowerCase());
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
      (folder) => survey.statuses?.get(folder) === "tracked" && !exists(`${folder}/.git`) && exists(`${folder}/`),
    );
  const hint = (target: string, written: string): string => {
    const namesakes = byName.get(nameOf(target).toLowerCase()) ?? [];
    const guess = exists(linkTarget("", written))
      ? linkTarget("", written)
      : namesakes.length === 1 && namesakes[0]?.path;
    return guess ? ` Was ${guess} meant?` : "";
  };
  return works
    .flatMap(({ specs }) => specs)
    .filter(({ path, outline }) => outline.links.length > 0 && !isTemplate(path))
    .flatMap(({ path, outline }) =>
      outline.links.flatMap(([written, line]): Problem[] => {
        const target = followLink(path, written, exists);
        if (isPlaceholder(written) || leadsSomewhere(target, written)) return [];
        return [
          {
            path,
            line,
            message: `The link to ${written} leads nowhere.${hint(target, written)}`,
            related: [target],
            weight: 0,
          },
        ];
      }),
    );
};
