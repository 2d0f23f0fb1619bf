// A sequence's hash is a polynomial of its five tokens' hashes, so that it can be rolled along a text. Callers do that
// in their own loops, which saves a pass. Tokens' hashes are odd, and so a sequence's is too.

/** How many tokens of a sequence come before its last. */
export const LEAD = 4;
const BASE = 0x85ebca6b | 0;
const OLDEST_WEIGHT = Number(BigInt.asIntN(32, BigInt(BASE) ** BigInt(LEAD))) | 0;

/** What the first tokens of a text add to the hash of its first sequence. */
export function firstLead(tokens: Int32Array): number {
  return tokens.subarray(0, LEAD).reduce(extend, 0);
}

/** The hash of a sequence, from its lead and its last token. */
export function extend(lead: number, token: number): number {
  return (Math.imul(lead, BASE) + token) | 0;
}

/** The lead of the next sequence, from the hash of this one and its first token. */
export function nextLead(hash: number, oldest: number): number {
  return (hash - Math.imul(oldest, OLDEST_WEIGHT)) | 0;
}
