import { asUtf8, groupBy, memoize } from "@squad/formats/internal";
import type { SpecRecord } from "@squad/registry";
import { cached } from "../cache.ts";
import { readScanned, sha256 } from "../files.ts";
import { HygieneError } from "../hygiene-error.ts";
import { visitEach, type Workspace } from "../workspace.ts";
import { type CompactSet, compactSet } from "./compact-set.ts";
import { type ExactSet, exactSet, jaccard } from "./exact-set.ts";
import { similarSets } from "./similar-sets.ts";

/** Two texts, by their place in `Copies.texts`, and their similarity. */
export type SimilarTexts = [number, number, number];

export interface Copies {
  /** The specs of each distinct text, in the order of their paths. */
  texts: SpecRecord[][];
  /** Most similar first. */
  similar: SimilarTexts[];
}

export interface Duplicates {
  threshold: number;
  identical: string[][];
  /** Pairs of distinct texts, each named by its first path. Most similar first. */
  similar: { a: string; b: string; similarity: number }[];
}

const MOST_PAIRS = 1_000_000;
// Compact sets can confuse two sequences. They are joined a little below the threshold, and the exact sets decide.
const SLACK = 0.995;

/** `ready` has the compact sets, by text hash, that a scan made while it had the files open. */
export async function findCopies(
  workspace: Workspace,
  specs: SpecRecord[],
  threshold: number,
  ready: Map<string, CompactSet>,
): Promise<Copies> {
  const byText = groupBy(specs, (spec) => spec.textHash);
  const texts = [...byText.values()];
  const firsts = texts.map(([first]) => first as SpecRecord);
  const key = sha256(`${threshold} ${[...byText.keys()].join("")}`);
  return {
    texts,
    similar: await cached(workspace.store, "similar-1", key, () => compare(workspace, firsts, threshold, ready)),
  };
}

async function compare(
  workspace: Workspace,
  specs: SpecRecord[],
  threshold: number,
  ready: Map<string, CompactSet>,
): Promise<SimilarTexts[]> {
  const read = (spec: SpecRecord): Buffer => asUtf8(readScanned(workspace.root, spec));
  const sets: CompactSet[] = [];
  await visitEach(workspace, "Reading specs", specs, (spec) => {
    sets.push(ready.get(spec.textHash) ?? compactSet(read(spec)));
  });
  ready.clear();

  const candidates: [number, number][] = [];
  await visitEach(workspace, "Comparing specs", similarSets(sets, threshold * SLACK), (pairs) => {
    for (const pair of pairs) candidates.push(pair);
    if (candidates.length <= MOST_PAIRS) return;
    const fix = "Raise the threshold, or name fewer folders.";
    throw new HygieneError("too-many-pairs", `Over a million pairs of specs are ${threshold} alike or more. ${fix}`);
  });
  sets.length = 0;

  const exact = memoize((text: number): ExactSet => exactSet(read(specs[text] as SpecRecord)));
  const similar: SimilarTexts[] = [];
  await visitEach(workspace, "Scoring pairs", candidates, ([a, b]) => {
    const score = jaccard(exact(a), exact(b));
    if (score >= threshold) similar.push([Math.min(a, b), Math.max(a, b), score]);
  });
  return similar.sort((x, y) => y[2] - x[2] || x[0] - y[0] || x[1] - y[1]);
}

export function describeCopies({ texts, similar }: Copies, threshold: number): Duplicates {
  const firstPath = (text: number): string => texts[text]?.[0]?.path ?? "";
  return {
    threshold,
    identical: texts.filter((specs) => specs.length > 1).map((specs) => specs.map((spec) => spec.path)),
    similar: similar.map(([a, b, similarity]) => ({ a: firstPath(a), b: firstPath(b), similarity })),
  };
}
