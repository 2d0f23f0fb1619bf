import { isArchived, isRecord, ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import { connected } from "../../connected.ts";
import { type Problem, type Rule, someOf } from "../rule.ts";

/** One finding for each family of copies, however many pairs it makes. */
export const duplicate: Rule = async ({ survey }) => {
  const { texts, similar } = await survey.copies(survey.workspace.settings.threshold);
  // OpenSpec keeps each change beside the spec that it made, and each agent reads its own copy of the guidance.
  const byDesign = (path: string): boolean =>
    (isArchived(path) && ownArchiveCommand(path) !== null) || (isRecord(nameOf(path)) && !/\d/.test(nameOf(path)));
  const pathsOf = (text: number): string[] =>
    texts[text]?.map(({ path }) => path).filter((path) => !byDesign(path)) ?? [];
  const ties = [...similar, ...texts.flatMap((specs, text) => (specs.length > 1 ? [[text, text, 1] as const] : []))];
  const counted = ties.filter(([a, b]) => pathsOf(a).length > 0 && pathsOf(b).length > 0);
  return connected(counted, ([a, b]) => [`${a}`, `${b}`]).flatMap((family): Problem[] => {
    const members = [...new Set(family.flatMap((tie) => tie.slice(0, 2)))];
    const [path = "", ...related] = members.flatMap(pathsOf).sort();
    const least = family.reduce((lowest, [, , similarity]) => Math.min(lowest, similarity), 1);
    const likeness = members.length === 1 ? "Identical to" : `${Math.floor(least * 100)}% the same as`;
    return related.length > 0
      ? [{ path, line: 1, message: `${likeness} ${someOf(related)}.`, related, weight: related.length + least }]
      : [];
  });
};
