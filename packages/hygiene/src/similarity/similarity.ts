import { exactSet, jaccard } from "./exact-set.ts";

/** Jaccard over the sets of five-token sequences, from 0 to 1. Under five tokens, texts are identical (1) or not (0). */
export function similarity(a: string, b: string): number {
  const plain = (text: string): string => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  return plain(a) === plain(b) ? 1 : jaccard(exactSet(Buffer.from(a)), exactSet(Buffer.from(b)));
}
