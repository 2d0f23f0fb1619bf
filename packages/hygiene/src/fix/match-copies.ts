import { addTo } from "@squad/formats/internal";
import { byPath, folderOf } from "@squad/paths";
import type { KnownSpec } from "../protection/reasons.ts";
import type { CopyFacts, CopyRules, Match, SkipReason } from "./copy-facts.ts";

const NEWER_BY_MS = 60_000;

export interface Matching {
  /** The copies that go, by path. */
  removed: Map<string, Match>;
  /** The copies that stay although a better ranked one does. */
  stuck: Map<string, Match & { reason: SkipReason }>;
  /** For each text, the specs that stay, best first. */
  survivors: Map<number, KnownSpec[]>;
}

/**
 * Gives each copy a keeper, but for those that are `held`. Specs are taken from the best ranked down, so a keeper is
 * known to stay before anything is removed in its favour, and it is compared with the copy itself: nothing goes by a chain.
 */
export function copyMatcher(facts: CopyFacts, { rankOf }: CopyRules): (held: Map<string, SkipReason>) => Matching {
  const textOf = new Map(facts.specs.map(({ path }) => [path, -1]));
  facts.texts.forEach((paths, text) => {
    for (const path of paths) if (textOf.has(path)) textOf.set(path, text);
  });
  const alike = new Map<number, [number, number][]>();
  for (const [a, b, similarity] of facts.similar) {
    addTo(alike, a, [b, similarity]);
    addTo(alike, b, [a, similarity]);
  }
  const place = (spec: KnownSpec): number => rankOf(spec.path) ?? Number.MAX_SAFE_INTEGER;
  const bestFirst = facts.specs.toSorted((a, b) => place(a) - place(b) || byPath(a, b));
  // The name with its bundle's, so that a copied bundle's files all find keepers in one bundle.
  const nameIn = (text: number, { path, bundle }: KnownSpec): string =>
    `${text}${path.slice(folderOf(bundle ?? path).length)}`;

  return (held) => {
    const matching: Matching = { removed: new Map(), stuck: new Map(), survivors: new Map() };
    const namesakes = new Map<string, KnownSpec>();
    const matchesOf = (copy: KnownSpec, own: number): Match[] =>
      [[own, 1] as const, ...(alike.get(own) ?? [])].flatMap(([text, similarity]) => {
        const best = matching.survivors.get(text)?.[0];
        if (!best || place(best) >= place(copy)) return [];
        const namesake = namesakes.get(nameIn(text, copy));
        return {
          copy,
          keeper: namesake && place(namesake) === place(best) ? namesake : best,
          similarity,
          identical: text === own,
        };
      });
    for (const spec of bestFirst) {
      const text = textOf.get(spec.path) ?? -1;
      const matches = rankOf(spec.path) === null ? [] : matchesOf(spec, text);
      const match = matches.find((each) => !objectionTo(each, facts)) ?? matches[0];
      const reason = match && (held.get(spec.path) ?? objectionTo(match, facts));
      if (match && !reason) {
        matching.removed.set(spec.path, match);
        continue;
      }
      if (match && reason) matching.stuck.set(spec.path, { ...match, reason });
      addTo(matching.survivors, text, spec);
      if (!namesakes.has(nameIn(text, spec))) namesakes.set(nameIn(text, spec), spec);
    }
    return matching;
  };
}

function objectionTo({ copy, keeper, identical }: Match, { undecodable }: CopyFacts): SkipReason | null {
  if (identical) return null;
  if (isNewer(copy, keeper)) return "newer-than-kept";
  return undecodable.has(copy.path) || undecodable.has(keeper.path) ? "unknown-encoding" : null;
}

export function isNewer(spec: KnownSpec, other: KnownSpec): boolean {
  return spec.changedAt - other.changedAt > NEWER_BY_MS;
}
