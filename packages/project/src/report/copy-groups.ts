import type { SkipReason, Specs } from "@squad/hygiene";
import type { SideBySide } from "./side-by-side.ts";

export interface NearPair {
  a: string;
  b: string;
  similarity: number;
  /** Null where it would go past a limit. */
  diff: SideBySide | null;
}

export interface Copy {
  path: string;
  /** Counts from 1 in its group. Identical files have the same number. */
  text: number;
  /** What `duplicates --fix` would keep in its place, if it would remove this one. */
  keep: string | null;
  /** If a fix would leave this one although it is the spare: the better copy, and why. */
  skipped: { of: string; reason: SkipReason } | null;
}

/** Files that are copies of each other, directly or through others. */
export interface CopyGroup {
  files: Copy[];
  /** The most similar first. Empty if all the files are identical. */
  pairs: NearPair[];
  pairsLeftOut: number;
  /** Why a fix would skip some of its pairs. */
  skipped: SkipReason[];
}

type FixPreview = Awaited<ReturnType<Specs["previewDuplicateFix"]>>;

// A thousand near copies make half a million pairs.
const MOST_PAIRS_A_GROUP = 10;

/** Groups with near copies come first, then the largest. */
export function groupCopies({ identical, similar, remove, skipped }: FixPreview): CopyGroup[] {
  const twins = new Map(identical.map((paths) => [paths[0] as string, paths]));
  const keepers = new Map(remove.map(({ path, keep }) => [path, keep]));
  const spares = new Map(skipped.map(({ a, b, reason }) => [b, { of: a, reason }]));
  const groups = connect([...twins.keys()], similar).map(
    (texts): CopyGroup => ({
      files: texts.flatMap((first, place) =>
        (twins.get(first) ?? [first]).map((path) => ({
          path,
          text: place + 1,
          keep: keepers.get(path) ?? null,
          skipped: spares.get(path) ?? null,
        })),
      ),
      pairs: [],
      pairsLeftOut: 0,
      skipped: [],
    }),
  );
  const groupOf = new Map(groups.flatMap((group) => group.files.map(({ path }) => [path, group])));
  for (const pair of similar) {
    const group = groupOf.get(pair.a) as CopyGroup;
    if (group.pairs.length < MOST_PAIRS_A_GROUP) group.pairs.push({ ...pair, diff: null });
    else group.pairsLeftOut++;
  }
  for (const { a, reason } of skipped) {
    const reasons = groupOf.get(a)?.skipped;
    if (reasons && !reasons.includes(reason)) reasons.push(reason);
  }
  return groups.sort(
    (a, b) => Math.sign(b.pairs.length) - Math.sign(a.pairs.length) || b.files.length - a.files.length,
  );
}

function connect(paths: string[], pairs: { a: string; b: string }[]): string[][] {
  const neighbours = new Map(paths.map((path): [string, string[]] => [path, []]));
  const join = (from: string, to: string): unknown => neighbours.get(from)?.push(to) ?? neighbours.set(from, [to]);
  for (const { a, b } of pairs) {
    join(a, b);
    join(b, a);
  }
  const groups: string[][] = [];
  for (const start of neighbours.keys()) {
    const reached = new Set([start]);
    for (const path of reached) {
      for (const next of neighbours.get(path) ?? []) reached.add(next);
      neighbours.delete(path);
    }
    groups.push([...reached].sort());
  }
  return groups;
}
