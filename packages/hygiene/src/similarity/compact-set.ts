import { extend, firstLead, LEAD, nextLead } from "./sequences.ts";
import { TokenHasher } from "./tokens.ts";

/** A text's distinct sequences at 32 bits each, in no order: small enough to hold for every spec at once. */
export type CompactSet = Int32Array;

/** A set of hashes that is emptied and filled again for each text, without allocating. */
export class ReusableSet {
  // Zero marks a free slot, and no hash is zero.
  private slots = new Int32Array(1 << 14);
  private shift = 31;

  fill(set: CompactSet): void {
    const slots = this.emptySlots(set.length);
    for (let i = 0; i < set.length; i++) slots[findSlot(slots, this.shift, set[i] as number)] = set[i] as number;
  }

  /** Fills itself with the sequences of these tokens, lists them in `list` too, and says how many they are. */
  fillFromTokens(tokens: Int32Array, list: Int32Array): number {
    const slots = this.emptySlots(tokens.length);
    return collect(tokens, firstLead(tokens), slots, this.shift, list);
  }

  has(hash: number): boolean {
    return this.slots[findSlot(this.slots, this.shift, hash)] !== 0;
  }

  private emptySlots(capacity: number): Int32Array {
    // Mostly empty, so that a probe seldom meets another member.
    this.shift = Math.clz32(capacity * (capacity < 1 << 16 ? 6 : 2) + 16);
    const size = 1 << (32 - this.shift);
    if (this.slots.length < size) this.slots = new Int32Array(size);
    return this.slots.fill(0, 0, size);
  }
}

function collect(tokens: Int32Array, start: number, slots: Int32Array, shift: number, list: Int32Array): number {
  let size = 0;
  let lead = start | 0;
  for (let i = LEAD | 0; i < tokens.length; i = (i + 1) | 0) {
    const hash = extend(lead, tokens[i] as number);
    lead = nextLead(hash, tokens[(i - LEAD) | 0] as number);
    let slot = (hash >>> shift) | 0;
    if (slots[slot] !== 0) {
      slot = findSlot(slots, shift, hash);
      if (slots[slot] !== 0) continue;
    }
    list[size] = slots[slot] = hash;
    size = (size + 1) | 0;
  }
  return size;
}

/** The slot that holds a member, or the free one where it belongs. */
function findSlot(slots: Int32Array, shift: number, member: number): number {
  let slot = (member >>> shift) | 0;
  while (slots[slot] !== 0 && slots[slot] !== member) slot = (slot + 1) & (-1 >>> shift);
  return slot;
}

const hasher = new TokenHasher(0x2545f491);
const seen = new ReusableSet();
// Sets share their memory, as an allocation for each would cost a fifth of making it.
const SHARED_LENGTH = 1 << 18;
let free = new Int32Array(0);

export function compactSet(utf8: Buffer): CompactSet {
  const tokens = hasher.hash(utf8);
  if (free.length < tokens.length) free = new Int32Array(Math.max(tokens.length, SHARED_LENGTH));
  const set = free.subarray(0, seen.fillFromTokens(tokens, free));
  free = free.subarray(set.length);
  return set;
}
