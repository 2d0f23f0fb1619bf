import { groupBy, isMarkdown, type Layout, type VerdictEvidence, whyStillNeeded } from "@squad/formats/internal";
import { isWithin } from "@squad/paths";
import type { Move } from "../archive/archive-steps.ts";
import { compileGlob } from "../protection/globs.ts";
import { findReferences } from "../references/find-references.ts";
import type { Reference } from "../references/read-references.ts";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";
import { isTableOfContents, navigationOf } from "./navigation.ts";

// Agents follow a path in these as code would.
const INSTRUCTIONS =
  /(^|\/)((agents|claude|gemini|skill|copilot-instructions)\.md$|(skills|commands|prompts|rules|instructions|steering)\/)/i;

// Nothing runs a backup, a log or a write-up in plain text.
const LEFTOVER = /\.(bak|backup|orig|old|log)$|(SUMMARY|REPORT|COMPLETE|RESULTS)[A-Z_]*\.txt$/;

export type Hold = VerdictEvidence;

/** Makes the test of what keeps a file or bundle in its place, whatever else moves. */
export async function ownHolds(
  survey: Survey,
  layout: Layout,
  olderThan: number,
): Promise<(unit: Judged) => Hold | null> {
  const patterns = survey.workspace.settings.protect.map((glob) => ({ glob, matches: compileGlob(glob) }));
  const changedAt = await survey.dates();
  const navigation = navigationOf(survey, layout.files);
  return ({ path, isBundle, specs, evidence, verdict }) => {
    const held = isBundle ? survey.world.filesOf(path) : specs;
    const pattern = patterns.find(({ matches }) => matches(path) || held.some((file) => matches(file.path)));
    if (pattern) return { signal: "protected", detail: `specs.protect has ${pattern.glob}.` };
    const task = verdict === "live" && evidence.find(({ signal }) => signal === "tasks");
    if (task) return task;
    const need = whyStillNeeded(layout, path);
    if (need) return { signal: "tool", detail: need };
    const latest = held.reduce((time, file) => Math.max(time, changedAt(file)), 0);
    if (olderThan > 0 && !survey.world.hasPassed(latest + olderThan))
      return { signal: "recent", detail: `It changed lately, on ${new Date(latest).toISOString().slice(0, 10)}.` };
    const site = isBundle ? undefined : navigation(path);
    return site ? { signal: "named", detail: `The navigation in ${site} names it.` } : null;
  };
}

/** The paths of private files that a move would offer to the next commit. */
export async function wouldLeaveIgnored({ world }: Survey, moves: Move[]): Promise<string[]> {
  const ignored = moves.flatMap(({ work, to, removes }) =>
    work.specs
      .filter(({ gitStatus }) => gitStatus === "ignored" && !removes)
      .map(({ path }) => ({ unit: work.path, to: to + path.slice(work.path.length) })),
  );
  const rules = new Map(await world.ignored(ignored.map(({ to }) => to)));
  return ignored.filter(({ to }) => !rules.has(to)).map(({ unit }) => unit);
}

/** What points at each of the units, from outside it. */
export async function incomingOf(survey: Survey, units: Judged[]): Promise<(unit: Judged) => Reference[]> {
  const partsOf = ({ path, isBundle, specs }: Judged): string[] =>
    isBundle ? [path, ...specs.map((spec) => spec.path)] : [path];
  const references = groupBy(await findReferences(survey, units.flatMap(partsOf)), ({ to }) => to);
  return (unit) =>
    unit.isBundle
      ? partsOf(unit).flatMap((path) => references.get(path)?.filter(({ from }) => !isWithin(unit.path, from)) ?? [])
      : (references.get(unit.path) ?? []);
}

/**
 * Why a reference from a file that stays keeps its target where it is, if it does. `from` is the verdict on that file.
 * `isLost` says that no file will be left for a link to lead to.
 */
export function holdBy({ from, kind }: Reference, source: Judged | undefined, isLost: boolean): Hold | null {
  const hold = (detail: string): Hold => ({ signal: "named", detail });
  if (LEFTOVER.test(from)) return null;
  if (kind === "folder") return isLost || !isMarkdown(from) ? hold(`${from} leads to its folder.`) : null;
  if (!isMarkdown(from) || from.startsWith("../")) return hold(`${from} names it.`);
  if (isTableOfContents(from)) return hold(`The navigation in ${from} names it.`);
  if (kind === "link") return isLost ? hold(`${from} links to it.`) : null;
  const isRelied = isLost || INSTRUCTIONS.test(from) || source?.verdict === "live";
  return isRelied ? hold(`${from} names it in a way that cannot be mended.`) : null;
}
