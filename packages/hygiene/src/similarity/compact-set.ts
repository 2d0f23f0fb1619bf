import { hashSequences } from "./sequences.ts";

/** A text's distinct sequences at 32 bits each, in no order: small enough to hold for every spec at once. */
export type CompactSet = Int32Array;

/** A set of hashes that is emptied and filled again for each text, without allocating. */
export class ReusableSet {
  // Zero marks a free slot, so every member has its lowest bit set.
  private slots = new Int32Array(1 << 14);
  private shift = 32;
  private mask = 0;

  reset(capacity: number): void {
    // Mostly empty, so that a probe seldom meets another member.
    this.shift = Math.clz32(capacity * (capacity < 1 << 16 ? 8 : 2) + 16);
    this.mask = -1 >>> this.shift;
    if (this.slots.length <= this.mask) this.slots = new Int32Array(this.mask + 1);
    else this.slots.fill(0, 0, this.mask + 1);
  }

  fill(set: CompactSet): void {
    this.reset(set.length);
    for (let i = 0; i < set.length; i++) this.add(set[i] as number);
  }

  /** Whether it was new. */
  add(hash: number): boolean {
    const slot = this.find(hash);
    const isNew = this.slots[slot] === 0;
    this.slots[slot] = hash;
    return isNew;
  }

  has(hash: number): boolean {
    return this.slots[this.find(hash)] !== 0;
  }

  private find(hash: number): number {
    const { slots, mask } = this;
    let slot = hash >>> this.shift;
    while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }
}

const seen = new ReusableSet();
// Sets share their memory, as an allocation for each would cost a fifth of making it.
const SHARED_LENGTH = 1 << 18;
let free = new Int32Array(0);

export function compactSet(utf8: Buffer): CompactSet {
  const hashes = hashSequences(utf8, 0x2545f491);
  seen.reset(hashes.length);
  let size = 0;
  for (let i = 0; i < hashes.length; i++) {
    const hash = (hashes[i] as number) | 1;
    if (seen.add(hash)) hashes[size++] = hash;
  }
  if (free.length < size) free = new Int32Array(Math.max(size, SHARED_LENGTH));
  const set = free.subarray(0, size);
  set.set(hashes.subarray(0, size));
  free = free.subarray(size);
  return set;
}
