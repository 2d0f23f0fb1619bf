import { groupBy } from "@squad/formats/internal";
import { compareText, inFolder } from "@squad/paths";
import type { Known } from "../protection/load-known.ts";
import type { Survey } from "../survey.ts";
import { findFolderLinks } from "./find-references.ts";

export interface LinkedFolder {
  /** The files that link to it. */
  from: string[];
  /** Its specs, the one that changed last first. */
  specs: string[];
}

/** The folders that a link leads to, and that would be empty without the specs and bundles of `known`. */
export async function linkedFoldersOf(survey: Survey, known: Known): Promise<LinkedFolder[]> {
  const changedAt = new Map(known.specs.map((spec) => [spec.path, spec.changedAt]));
  return [...groupBy(await findFolderLinks(survey), ({ to }) => to)].flatMap(([folder, links]) => {
    const leaving = emptiedBy(survey, folder, (path) => changedAt.has(path) || known.bundles.has(path)) ?? [];
    const specs = leaving
      .flatMap((path) => known.bundles.get(path)?.specs.map((spec) => spec.path) ?? path)
      .sort((a, b) => (changedAt.get(b) ?? 0) - (changedAt.get(a) ?? 0) || compareText(a, b));
    return specs.length > 0 ? { from: links.map(({ from }) => from), specs } : [];
  });
}

/**
 * What leaves a folder, if that is all that it holds; else null. Git keeps no empty folder, so a link to it would break.
 * `leaves` may say yes to a whole folder.
 */
export function emptiedBy({ world }: Survey, folder: string, leaves: (path: string) => boolean): string[] | null {
  const leaving: string[] = [];
  const empties = (inside: string): boolean =>
    (world.namesIn(inside) ?? []).every((name) => {
      const path = inFolder(inside, name);
      if (leaves(path)) return leaving.push(path) > 0;
      return world.inspect(path)?.kind === "folder" ? empties(path) : name === ".DS_Store";
    });
  return empties(folder) && leaving.length > 0 ? leaving : null;
}
