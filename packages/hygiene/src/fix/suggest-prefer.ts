import { groupBy } from "@squad/formats/internal";
import { folderOf, foldersAbove, inFolder, isWithin } from "@squad/paths";
import { type KnownSpec, ownProtection } from "../protection/reasons.ts";
import type { CopyFacts, CopyRules, SkippedPair } from "./copy-facts.ts";
import { isNewer } from "./match-copies.ts";

const MOST_GLOBS = 6;

/** The `prefer` globs, best first, that would rank most of the unranked pairs that are in different folders. */
export function suggestPrefer(skipped: SkippedPair[], { specs, bundles }: CopyFacts, rules: CopyRules): string[] {
  const known = new Map(specs.map((spec) => [spec.path, spec]));
  const paired = new Set(skipped.flatMap(({ a, b }) => [a, b]));
  const couldGo = (spec: KnownSpec): boolean =>
    !ownProtection(spec, rules) && (bundles.get(spec.bundle ?? "")?.specs ?? []).every(({ path }) => paired.has(path));
  const orders = skipped.flatMap(({ a, b, reason }) => {
    if (reason !== "unknown-directory") return [];
    const [x, y] = [known.get(a), known.get(b)] as [KnownSpec, KnownSpec];
    const yFirst = !couldGo(y) || (rules.rankOf(a) === null && couldGo(x) && isNewer(y, x));
    const [keeper, copy] = yFirst ? [y, x] : [x, y];
    const [first, second] = [sideOf(keeper, copy), sideOf(copy, keeper)];
    return first === second || !couldGo(copy) ? [] : [[first, second]];
  });
  const commonestFirst = [...groupBy(orders, String).values()].sort((a, b) => b.length - a.length);
  return [...new Set(commonestFirst.flatMap(([order = []]) => order))].slice(0, MOST_GLOBS);
}

/** A glob for the outermost folder that has this spec and not the other. */
function sideOf(spec: KnownSpec, other: KnownSpec): string {
  const path = spec.bundle ?? spec.path;
  const own = foldersAbove(path).find((folder) => !isWithin(folder, other.path));
  const escaped = (own ?? folderOf(path)).replace(/[\\*?[\]{}()!|]/g, "\\$&");
  return inFolder(escaped || ".", own ? "**" : spec.bundle ? "*/**" : "*");
}
