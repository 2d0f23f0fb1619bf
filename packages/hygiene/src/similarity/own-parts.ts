import type { CompactSet } from "./compact-set.ts";

/**
 * Splits each set into `parts` (a power of two) by ranges of hashes, and counts those that no other set has. A count can
 * be too low, when two parts clash in a table, but never too high.
 */
export function countOwnParts(sets: CompactSet[], parts: number): Int32Array {
  const signatures = signaturesByPart(sets, parts);
  const own = new Int32Array(sets.length);
  // One part of all sets at a time, so that this table stays in the processor's cache.
  const hits = new Uint8Array(2 ** (32 - Math.clz32(12 * sets.length)));
  for (let start = 0; start < signatures.length; start += sets.length) {
    const ofPart = signatures.subarray(start, start + sets.length);
    tally(ofPart, hits.fill(0));
    creditLone(ofPart, hits, own);
  }
  return own;
}

function signaturesByPart(sets: CompactSet[], parts: number): Int32Array {
  const signatures = new Int32Array(parts * sets.length);
  const ofSet = new Int32Array(parts);
  sets.forEach((set, i) => {
    sign(set, ofSet);
    moveToColumn(ofSet, signatures, i, sets.length);
  });
  return signatures;
}

// Each loop is a function of its own, which V8 optimises far sooner than one function with several.
function sign(set: CompactSet, signatures: Int32Array): void {
  const shift = Math.clz32(signatures.length - 1);
  for (let i = 0; i < set.length; i++) {
    const hash = set[i] as number;
    (signatures[hash >>> shift] as number) ^= hash;
  }
}

function moveToColumn(values: Int32Array, matrix: Int32Array, column: number, width: number): void {
  for (let i = 0, at = column | 0; i < values.length; i++, at = (at + width) | 0) {
    matrix[at] = (values[i] as number) >>> 1;
    values[i] = 0;
  }
}

/** Leaves 1 in a slot that is hit once, and sets the next bit too in one that is hit again. */
function tally(signatures: Int32Array, hits: Uint8Array): void {
  const mask = hits.length - 1;
  for (let i = 0; i < signatures.length; i++) {
    const slot = (signatures[i] as number) & mask;
    hits[slot] = ((hits[slot] as number) << 1) | 1;
  }
}

function creditLone(signatures: Int32Array, hits: Uint8Array, own: Int32Array): void {
  const mask = hits.length - 1;
  for (let i = 0; i < signatures.length; i++)
    (own[i] as number) += (~(hits[(signatures[i] as number) & mask] as number) >> 1) & 1;
}
