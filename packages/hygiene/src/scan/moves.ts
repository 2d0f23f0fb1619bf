import { groupBy } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import type { SpecMove, SpecRecord } from "@squad/registry";

/** Pairs each new spec with one of the same text that has gone: one of the same name, where there is a choice. */
export function findMoves(unseen: SpecRecord[], added: SpecRecord[], isGone: (path: string) => boolean): SpecMove[] {
  const texts = new Set(added.map((spec) => spec.textHash));
  const gone = new Set(unseen.filter(({ textHash, path }) => texts.has(textHash) && isGone(path)));
  const moves = new Map<string, SpecMove>();
  for (const byName of [true, false]) {
    const keyOf = ({ textHash, path }: SpecRecord): string => textHash + (byName ? nameOf(path) : "");
    const origins = groupBy(gone, keyOf);
    for (const spec of origins.size > 0 ? added : []) {
      const origin = moves.has(spec.path) ? undefined : origins.get(keyOf(spec))?.pop();
      if (!origin) continue;
      gone.delete(origin);
      moves.set(spec.path, { from: origin.path, to: spec.path });
    }
  }
  return [...moves.values()];
}
