import type { CompactSet } from "./compact-set.ts";

const WORDS = 64;

/**
 * 2,048 bits for each set, of which each member flips one. A shared member flips the same bit in both, so two sets differ
 * in at least as many members as their sketches do in bits. That rules most pairs out without a look at their members.
 */
export class Sketches {
  private readonly words: Int32Array;
  private readonly isDrawn: Uint8Array;

  constructor(private readonly sets: CompactSet[]) {
    this.words = new Int32Array(WORDS * sets.length);
    this.isDrawn = new Uint8Array(sets.length);
  }

  /** False only if more than `most` members are in one of the sets and not the other. */
  mayDifferByAtMost(a: number, b: number, most: number): boolean {
    const { words, isDrawn } = this;
    if (!isDrawn[a]) this.draw(a);
    if (!isDrawn[b]) this.draw(b);
    let differing = 0;
    for (let i = 0; i < WORDS && differing <= most; i++)
      differing += countBits((words[a * WORDS + i] as number) ^ (words[b * WORDS + i] as number));
    return differing <= most;
  }

  private draw(id: number): void {
    const { words } = this;
    const set = this.sets[id] as CompactSet;
    this.isDrawn[id] = 1;
    for (let i = 0; i < set.length; i++) {
      const bit = (set[i] as number) >>> 21;
      (words[id * WORDS + (bit >>> 5)] as number) ^= 1 << (bit & 31);
    }
  }
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
