import { type CompactSet, ReusableSet } from "./compact-set.ts";
import { Rarity } from "./rarity.ts";
import { Sketches } from "./sketches.ts";

/**
 * For each set, from the smallest up, yields its index and those of the earlier sets whose Jaccard similarity to it is
 * at least `threshold`. It reorders the members of each set.
 *
 * This is prefix filtering (Xiao and others, "Efficient Similarity Joins for Near Duplicate Detection", 2008), which
 * misses no pair: two sets that are similar enough must share one of their rarest members. Putting the rarest first is
 * what keeps a template that all specs share from making every pair a candidate.
 */
export function* prefixJoin(sets: CompactSet[], threshold: number): Generator<[number, number[]]> {
  const rarity = new Rarity(sets);
  const sharedOfSum = threshold / (1 + threshold);
  const texts = sets
    .map((set, id) => {
      const prefix = (shared: number): number => set.length - Math.ceil(shared * set.length) + 1;
      const probed = rarity.moveRarestFirst(set, set.length, prefix(threshold));
      // Only larger sets will look this one up, and they must share more of it.
      return { id, set, probed, indexed: rarity.moveRarestFirst(set, probed, prefix(2 * sharedOfSum)) };
    })
    .sort((a, b) => a.set.length - b.set.length);
  const index = new PrefixIndex(
    sets,
    texts.reduce((sum, text) => sum + text.indexed, 0),
  );
  const sketches = new Sketches(sets);
  const members = new ReusableSet();
  for (const { id, set, probed, indexed } of texts) {
    const candidates = index.sharing(id, probed, threshold * set.length).filter((candidate) => {
      const sum = set.length + (sets[candidate] as CompactSet).length;
      return sketches.mayDifferByAtMost(id, candidate, Math.ceil(sum * (1 - 2 * sharedOfSum)));
    });
    if (candidates.length > 0) members.fill(set);
    const matches = candidates.filter((candidate) => {
      const other = sets[candidate] as CompactSet;
      return holdsAtLeast(members, other, sharedOfSum * (set.length + other.length));
    });
    yield [id, matches];
    index.add(id, indexed);
  }
}

function holdsAtLeast(members: ReusableSet, other: CompactSet, needed: number): boolean {
  let spare = Math.floor(other.length - needed);
  for (let i = 0; i < other.length && spare >= 0; i++) if (!members.has(other[i] as number)) spare--;
  return spare >= 0;
}

/** From a sequence to the sets that have it in their prefix, latest first: chains in typed arrays. */
class PrefixIndex {
  private readonly heads: Int32Array;
  /** Three numbers for each entry: its hash, its set and where the next entry is. */
  private readonly entries: Int32Array;
  private readonly lastAskedBy: Int32Array;
  private readonly shift: number;
  private end = 3;

  constructor(
    private readonly sets: CompactSet[],
    capacity: number,
  ) {
    this.shift = Math.clz32(capacity + 1);
    this.heads = new Int32Array(2 ** (32 - this.shift));
    this.entries = new Int32Array(3 * (capacity + 1));
    this.lastAskedBy = new Int32Array(sets.length).fill(-1);
  }

  add(id: number, prefix: number): void {
    const { heads, entries } = this;
    const set = this.sets[id] as CompactSet;
    for (let i = 0; i < prefix; i++, this.end += 3) {
      const hash = set[i] as number;
      entries[this.end] = hash;
      entries[this.end + 1] = id;
      entries[this.end + 2] = heads[hash >>> this.shift] as number;
      heads[hash >>> this.shift] = this.end;
    }
  }

  /** The sets of at least `smallest` members that have one of this set's first `prefix`. */
  sharing(id: number, prefix: number, smallest: number): number[] {
    const { heads, entries, lastAskedBy, sets } = this;
    const set = sets[id] as CompactSet;
    const found: number[] = [];
    for (let i = 0; i < prefix; i++) {
      const hash = set[i] as number;
      for (let at = heads[hash >>> this.shift] as number; at !== 0; at = entries[at + 2] as number) {
        const other = entries[at + 1] as number;
        if (entries[at] !== hash || lastAskedBy[other] === id) continue;
        // Sets were added from the smallest up, so the rest of the chain is too small as well.
        if ((sets[other] as CompactSet).length < smallest) break;
        lastAskedBy[other] = id;
        found.push(other);
      }
    }
    return found;
  }
}
