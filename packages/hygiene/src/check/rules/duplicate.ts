import { isArchived, isRecord, memoize, ownArchiveCommand } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import { connected } from "../../connected.ts";
import { type Evidence, type Problem, type Rule, someOf } from "../rule.ts";

export const duplicate: Rule<"duplicate"> = {
  name: "duplicate",
  meaning: "Specs are copies of each other.",
  severity: "warning",
  advice: 'Keep one of them. "squad spec duplicates --fix" plans that, and points links at the one that is kept.',
  find,
};

/** One finding for each family of copies, however many pairs it makes. */
async function find({ survey }: Evidence): Promise<Problem[]> {
  const { texts, similar } = await survey.copies(survey.workspace.settings.threshold);
  // OpenSpec keeps each change beside the spec that it made, and each agent reads its own copy of the guidance.
  const byDesign = (path: string): boolean =>
    (isArchived(path) && ownArchiveCommand(path) !== null) || (isRecord(nameOf(path)) && !/\d/.test(nameOf(path)));
  const pathsOf = memoize(
    (text: number): string[] => texts[text]?.map(({ path }) => path).filter((path) => !byDesign(path)) ?? [],
  );
  const ties = [...similar];
  texts.forEach((specs, text) => {
    if (specs.length > 1) ties.push([text, text, 1]);
  });
  const counted = ties.filter(([a, b]) => pathsOf(a).length > 0 && pathsOf(b).length > 0);
  return connected(counted, ([a, b]) => [a, b]).flatMap((family): Problem[] => {
    const members = [...new Set(family.flatMap((tie) => tie.slice(0, 2)))];
    const [path = "", ...related] = members.flatMap(pathsOf).sort();
    const identical = new Set(members.map(pathsOf).find((paths) => paths.includes(path)));
    const [same, alike] = [
      related.filter((each) => identical.has(each)),
      related.filter((each) => !identical.has(each)),
    ];
    const least = family.reduce((lowest, [, , similarity]) => Math.min(lowest, similarity), 1);
    const likenesses = [
      ...(same.length > 0 ? [`Identical to ${someOf(same)}.`] : []),
      ...(alike.length > 0 ? [`${Math.floor(least * 100)}% the same as ${someOf(alike)}.`] : []),
    ];
    const [message, fix] = [likenesses.join(" "), "squad spec duplicates --fix"];
    return related.length > 0 ? [{ path, line: 1, message, fix, related, weight: related.length + least }] : [];
  });
}
