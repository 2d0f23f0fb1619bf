import type { Known } from "../protection/load-known.ts";
import type { KnownSpec, Protection, ProtectionRules } from "../protection/reasons.ts";
import type { LinkedFolder } from "../references/emptied-folders.ts";
import type { Reference } from "../references/read-references.ts";
import type { SimilarTexts } from "../similarity/find-copies.ts";

/** All that the choice of copies rests on. `specs` has every spec with a copy, and the rest of its bundle. */
export interface CopyFacts extends Known {
  /** The paths of each distinct text. */
  texts: string[][];
  similar: SimilarTexts[];
  /** A link that cannot be rewritten is given as a mention. */
  references: Reference[];
  /** The linked folders that hold nothing but specs of `specs`. */
  linkedFolders: LinkedFolder[];
  /** Specs with bytes that do not decode: their similarity says nothing of those bytes. */
  undecodable: ReadonlySet<string>;
  /** What each of the bundles' other files holds. */
  fingerprints: ReadonlyMap<string, string | null>;
}

export interface CopyRules extends ProtectionRules {
  /** The lower is kept. Null is unranked. */
  rankOf(path: string): number | null;
}

export type SkipReason =
  | "same-directory"
  | "unknown-directory"
  | "newer-than-kept"
  | "keeper-removed"
  | "unknown-encoding"
  | Exclude<Protection, "linked">;

export interface SkippedPair {
  /** The better ranked of the two, if either is. */
  a: string;
  b: string;
  reason: SkipReason;
}

/** A copy, and a better ranked spec that could take its place. */
export interface Match {
  copy: KnownSpec;
  keeper: KnownSpec;
  similarity: number;
  identical: boolean;
}
