import type { CompactSet } from "./compact-set.ts";
import { prefixJoin } from "./prefix-join.ts";
import { shortlist } from "./shortlist.ts";

/** Two sets by their indexes. The pairs of a batch have the same first. */
type Pair = [number, number];

/** Every pair of sets whose Jaccard similarity is at least `threshold`, in `length` batches that are found on demand. */
export function similarSets(sets: CompactSet[], threshold: number): Iterable<Pair[]> & { length: number } {
  const listed = shortlist(sets, threshold);
  const pairOf = (a: number, b: number): Pair => [listed[a] as number, listed[b] as number];
  return {
    length: listed.length,
    *[Symbol.iterator](): Generator<Pair[]> {
      const listedSets = listed.map((id) => sets[id] as CompactSet);
      for (const [set, matches] of prefixJoin(listedSets, threshold)) yield matches.map((match) => pairOf(set, match));
    },
  };
}
