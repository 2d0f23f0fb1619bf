import { extend, firstLead, LEAD, nextLead } from "./sequences.ts";
import { TokenHasher } from "./tokens.ts";

/** A text's distinct sequences, in its order. Each is two hashes side by side, which clash too rarely to move a score. */
export type ExactSet = Int32Array;

const firstHasher = new TokenHasher(0x2545f491);
const secondHasher = new TokenHasher(0x1b873593);
let slots = new Int32Array(1 << 14);
/** A hash table over the set that was last made or compared. A slot says where a member ends in it, or is zero. */
let latest: { set: ExactSet; table: Int32Array } | undefined;

export function exactSet(utf8: Buffer): ExactSet {
  const firsts = firstHasher.hash(utf8);
  const count = Math.max(0, firsts.length - LEAD);
  const room = new Int32Array(2 * count);
  const table = emptyTable(count);
  latest = { set: room.subarray(0, collect(firsts, secondHasher.hash(utf8), table, room)), table };
  return latest.set;
}

/** It is quickest when `a` stays the same from call to call. */
export function jaccard(a: ExactSet, b: ExactSet): number {
  if (latest?.set !== a && latest?.set !== b) latest = { set: a, table: tableOf(a) };
  const shared = countHeld(latest.table, latest.set, latest.set === a ? b : a);
  return shared === 0 ? 0 : shared / ((a.length + b.length) / 2 - shared);
}

/** Says how much of `set` it filled. */
function collect(firsts: Int32Array, seconds: Int32Array, table: Int32Array, set: ExactSet): number {
  let end = 0;
  let [firstsLead, secondsLead] = [firstLead(firsts), firstLead(seconds)];
  for (let i = LEAD; i < firsts.length; i++) {
    const first = extend(firstsLead, firsts[i] as number);
    const second = extend(secondsLead, seconds[i] as number);
    firstsLead = nextLead(first, firsts[i - LEAD] as number);
    secondsLead = nextLead(second, seconds[i - LEAD] as number);
    const slot = findSlot(table, set, first, second);
    if (table[slot] !== 0) continue;
    set[end++] = first;
    set[end++] = second;
    table[slot] = end;
  }
  return end;
}

function tableOf(set: ExactSet): Int32Array {
  const table = emptyTable(set.length / 2);
  for (let at = 0; at < set.length; at += 2)
    table[findSlot(table, set, set[at] as number, set[at + 1] as number)] = at + 2;
  return table;
}

function countHeld(table: Int32Array, set: ExactSet, other: ExactSet): number {
  let held = 0;
  let end = 0;
  for (let at = 0; at < other.length; at += 2) {
    const first = other[at] as number;
    const second = other[at + 1] as number;
    // Shared sequences come in runs, so the member after the last one found is tried before the table.
    const isNext = end < set.length && set[end] === first && set[end + 1] === second;
    end = isNext ? end + 2 : (table[findSlot(table, set, first, second)] as number);
    if (end !== 0) held++;
  }
  return held;
}

function emptyTable(members: number): Int32Array {
  const size = 1 << (32 - Math.clz32(4 * members));
  if (slots.length < size) slots = new Int32Array(size);
  return slots.subarray(0, size).fill(0);
}

/** The slot that holds a member, or the free one where it belongs. */
function findSlot(table: Int32Array, set: ExactSet, first: number, second: number): number {
  const mask = table.length - 1;
  for (let slot = (first >>> Math.clz32(mask)) & mask; ; slot = (slot + 1) & mask) {
    const end = table[slot] as number;
    if (end === 0 || (set[end - 2] === first && set[end - 1] === second)) return slot;
  }
}
