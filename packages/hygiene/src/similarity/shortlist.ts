import type { CompactSet } from "./compact-set.ts";
import { countOwnParts } from "./own-parts.ts";

/** Parts for each member that may differ, at least. Fewer are quicker, but leave less room for parts that are common. */
const PARTS_PER_DIFFERENCE = 1.4;
const FEWEST_PARTS = 16;
/** Below this, parts have a member or two, and are shared as often as members are. */
const LOWEST_USEFUL_THRESHOLD = 0.75;
const SAMPLE_STEP = 64;

/**
 * The indexes of the sets that may be at least `threshold` like another, in order. It leaves out none that is.
 *
 * The hashes are split into ranges, and so each set into parts. A member that only one of two sets has spoils one part,
 * so similar sets have all but a few parts in common (Deng and others, "An Efficient Partition Based Method for Exact Set
 * Similarity Joins", 2015). A set with more than those few parts to itself is therefore like no other. A part mixes
 * sequences from all over a text, so specs that merely have some paragraphs in common seldom share one.
 */
export function shortlist(sets: CompactSet[], threshold: number): number[] {
  if (threshold < LOWEST_USEFUL_THRESHOLD) return [...sets.keys()];
  const listed = new Set<number>();
  for (const [parts, group] of groupByParts(sets, threshold)) {
    const sift = (ids: number[]): number[] => {
      if (ids.length < 2) return [];
      const members = ids.map((id) => sets[id] as CompactSet);
      const own = countOwnParts(members, parts);
      const most = Math.ceil(parts / PARTS_PER_DIFFERENCE);
      const allowed = members.map(({ length }) => Math.min(most, mostDiffering(length, threshold)));
      return ids.filter((_, i) => (own[i] as number) <= (allowed[i] as number));
    };
    // When the specs are mostly one template, most stay on the list. A sample shows that for far less.
    const sample = group.filter((_, i) => i % SAMPLE_STEP === 0);
    const isFutile = sift(sample).length > 0.75 * sample.length;
    for (const id of isFutile ? group : sift(group)) listed.add(id);
  }
  return [...listed].sort((a, b) => a - b);
}

/** Two sets are compared in as many parts as suits the smaller, so a set is also in the group of its smallest match. */
function groupByParts(sets: CompactSet[], threshold: number): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  sets.forEach(({ length }, id) => {
    if (length === 0) return;
    const most = partsFor(length, threshold);
    for (let parts = partsFor(Math.floor(threshold * length), threshold); parts <= most; parts *= 2)
      if (!groups.get(parts)?.push(id)) groups.set(parts, [id]);
  });
  return groups;
}

function partsFor(size: number, threshold: number): number {
  let parts = FEWEST_PARTS;
  while (parts < PARTS_PER_DIFFERENCE * mostDiffering(size, threshold)) parts *= 2;
  return parts;
}

/** How many members can be in just one of two similar sets, if either has `size`. */
function mostDiffering(size: number, threshold: number): number {
  return Math.ceil((size * (1 - threshold)) / threshold);
}
