import { memoize } from "@squad/formats/internal";
import { loadKnown } from "../protection/load-known.ts";
import { linkedFoldersOf } from "../references/emptied-folders.ts";
import { findReferences } from "../references/find-references.ts";
import { linkTasks, type TaskLink } from "../references/linked-tasks.ts";
import { canRewrite } from "../references/rewrite.ts";
import type { Copies } from "../similarity/find-copies.ts";
import type { Survey } from "../survey.ts";
import type { CopyFacts, CopyRules } from "./copy-facts.ts";

export async function loadCopyFacts(
  survey: Survey,
  { texts, similar }: Copies,
  links: TaskLink[] | "none",
  { rankOf }: CopyRules,
): Promise<CopyFacts> {
  const { world } = survey;
  const near = new Set(similar.flatMap((pair) => pair.slice(0, 2)));
  const copied = texts.filter((specs, text) => specs.length > 1 || near.has(text)).flat();
  const known = await loadKnown(survey, copied, await linkTasks(survey, links));
  const ranked = known.specs.filter(({ path }) => rankOf(path) !== null);
  const references = await findReferences(survey, [...ranked.map((spec) => spec.path), ...known.bundles.keys()]);
  const outlines = await survey.outlinesIfLoaded();
  const decodes = memoize((path: string) => {
    const outline = outlines?.get(path);
    return (outline !== undefined && !outline.garbled) || canRewrite(world, path);
  });
  const fingerprints = new Map<string, string | null>();
  for (const { others, pinned } of known.bundles.values()) {
    for (const { path } of pinned ? [] : others) fingerprints.set(path, world.fingerprint(path));
  }
  return {
    ...known,
    texts: texts.map((specs) => specs.map((spec) => spec.path)),
    similar,
    references: references
      .filter(({ kind }) => kind !== "folder")
      .map((each) => (each.kind === "link" && !decodes(each.from) ? { ...each, kind: "mention" } : each)),
    linkedFolders: ranked.length > 0 ? await linkedFoldersOf(survey, known) : [],
    undecodable: new Set(
      [...near].flatMap((text) => texts[text]?.map((spec) => spec.path) ?? []).filter((path) => !decodes(path)),
    ),
    fingerprints,
  };
}
