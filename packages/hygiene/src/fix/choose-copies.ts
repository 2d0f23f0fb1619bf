import { compareText, folderOf } from "@squad/paths";
import {
  type KnownBundle,
  type KnownFile,
  type KnownSpec,
  matchesPattern,
  ownProtection,
} from "../protection/reasons.ts";
import type { CopyFacts, CopyRules, Match, SkippedPair, SkipReason } from "./copy-facts.ts";
import { copyMatcher, type Matching } from "./match-copies.ts";

interface CopyChoice {
  matches: Match[];
  /** The other files of bundles that go whole, each with its byte-for-byte twin in the bundle that is kept. */
  twins: { copy: KnownFile; keep: string }[];
  skipped: SkippedPair[];
}

type Holds = [string, SkipReason][];

/** Decides which copies go. Holding one back can hold back others, so it tries again until nothing more is held. */
export function chooseCopies(facts: CopyFacts, rules: CopyRules): CopyChoice {
  const match = copyMatcher(facts, rules);
  const held = new Map<string, SkipReason>();
  for (;;) {
    const matching = match(held);
    const holds = [brokenBundles, protectedCopies, mentionedCopies, lastOfLinkedFolders].reduce<Holds>(
      (found, find) => (found.length > 0 ? found : find(matching, facts, rules)),
      [],
    );
    for (const [path, reason] of holds) held.set(path, reason);
    if (holds.length > 0) continue;
    return {
      matches: [...matching.removed.values()],
      twins: [...facts.bundles.values()].flatMap((bundle) => twinsOf(bundle, matching, facts) ?? []),
      skipped: listSkipped(matching, facts, rules),
    };
  }
}

function brokenBundles(matching: Matching, facts: CopyFacts, rules: CopyRules): Holds {
  return [...facts.bundles.values()]
    .filter((bundle) => !twinsOf(bundle, matching, facts) || bundle.others.some((file) => matchesPattern(file, rules)))
    .flatMap(({ specs }) => specs.filter(({ path }) => matching.removed.has(path)))
    .map(({ path }) => [path, "bundle"]);
}

/** Null unless the whole bundle can go. */
function twinsOf(
  { specs, others, pinned }: KnownBundle,
  { removed }: Matching,
  facts: CopyFacts,
): CopyChoice["twins"] | null {
  if (pinned || !specs.every(({ path }) => removed.has(path))) return null;
  const homes = [...new Set(specs.map(({ path }) => removed.get(path)?.keeper.bundle))];
  const twins = others.flatMap((copy) => {
    const content = facts.fingerprints.get(copy.path);
    const places = homes.map((home) => `${home}${copy.path.slice(copy.bundle?.length)}`);
    const keep = places.find((path) => content && facts.fingerprints.get(path) === content);
    return keep ? { copy, keep } : [];
  });
  return twins.length === others.length ? twins : null;
}

function protectedCopies({ removed }: Matching, _facts: CopyFacts, rules: CopyRules): Holds {
  return [...removed].flatMap(([path, { copy }]): Holds => {
    const reason = ownProtection(copy, rules);
    return reason && reason !== "linked" ? [[path, reason]] : [];
  });
}

function mentionedCopies({ removed }: Matching, { references, bundles }: CopyFacts): Holds {
  const going = new Set(removed.keys());
  for (const { specs, others } of bundles.values()) {
    if (specs.every(({ path }) => removed.has(path))) for (const { path } of others) going.add(path);
  }
  // A bundle's folder has no one keeper for a link to be pointed at.
  return references
    .filter(({ from, to, kind }) => !going.has(from) && (kind === "mention" || bundles.has(to)))
    .flatMap(({ to }) => bundles.get(to)?.specs.map((spec) => spec.path) ?? to)
    .filter((path) => removed.has(path))
    .map((path) => [path, "referenced"]);
}

/** A folder that a link leads to keeps one copy, if it would otherwise be empty. */
function lastOfLinkedFolders({ removed }: Matching, { linkedFolders }: CopyFacts): Holds {
  return linkedFolders.flatMap(({ from, specs }): Holds => {
    const isEmptied = specs.every((path) => removed.has(path)) && from.some((path) => !removed.has(path));
    return isEmptied && specs[0] ? [[specs[0], "referenced"]] : [];
  });
}

/** Each copy that stays is paired with one other, so that a thousand of them give a thousand rows. */
function listSkipped(
  { stuck, survivors }: Matching,
  { texts, similar }: CopyFacts,
  { rankOf }: CopyRules,
): SkippedPair[] {
  const skipped = new Map<string, SkippedPair>();
  const place = (path: string): number => rankOf(path) ?? Number.MAX_SAFE_INTEGER;
  const skip = (pair: SkippedPair): unknown => skipped.set(`${pair.a}\0${pair.b}`, pair);
  const skipPair = (...specs: [KnownSpec, KnownSpec]): void => {
    const [a = "", b = ""] = specs.map(({ path }) => path).sort((x, y) => place(x) - place(y) || compareText(x, y));
    if (folderOf(a) === folderOf(b) && rankOf(a) === rankOf(b)) skip({ a, b, reason: "same-directory" });
    else if (rankOf(b) === null) skip({ a, b, reason: "unknown-directory" });
    else if (rankOf(a) === rankOf(b)) skip({ a, b, reason: "same-directory" });
  };
  for (const { copy, keeper, reason } of stuck.values()) skip({ a: keeper.path, b: copy.path, reason });
  for (const [best, ...rest] of survivors.values()) for (const spec of rest) skipPair(best as KnownSpec, spec);
  for (const [first, second] of similar) {
    const [x, y] = [survivors.get(first)?.[0], survivors.get(second)?.[0]];
    const left = x ?? y;
    if (x && y) skipPair(x, y);
    else if (left && rankOf(left.path) !== null && !stuck.has(left.path)) {
      const a = texts[x ? second : first]?.find((path) => place(path) < place(left.path));
      if (a) skip({ a, b: left.path, reason: "keeper-removed" });
    }
  }
  return [...skipped.values()].sort((x, y) => compareText(x.a, y.a) || compareText(x.b, y.b));
}
