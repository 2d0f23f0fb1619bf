import { addTo, groupBy } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import type { GitStatus } from "@squad/registry";
import { wholeDays } from "../duration.ts";
import type { Known } from "../protection/load-known.ts";
import {
  type KnownFile,
  matchesPattern,
  ownProtection,
  type Protection,
  type ProtectionRules,
} from "../protection/reasons.ts";
import type { Reference } from "../references/read-references.ts";

export interface StaleFile {
  path: string;
  ageDays: number;
  /** Git could bring back only a file that is `tracked`. */
  gitStatus: GitStatus;
  /** The folder that it goes with, as a whole. */
  bundle: string | null;
}

export interface ProtectedSpec {
  path: string;
  reason: Protection;
  /** The tasks that keep it, if it is `linked`, or the first ten files that do, if it is `referenced`. */
  by?: string[];
}

const MOST_REFERRERS = 10;

export interface StaleChoice {
  /** Specs, and whatever else is in a bundle that goes. */
  remove: StaleFile[];
  /** The old specs that stay. */
  protected: ProtectedSpec[];
  /** The files whose references keep specs outside their own bundle, with how many. Most first. */
  protectors: { path: string; specs: number }[];
}

interface StaleRules extends ProtectionRules {
  now: number;
  olderThan: number;
}

/** Decides which old specs go. `known` need hold only the old ones and their bundles: any other file stays. */
export function chooseStale(known: Known, references: Reference[], rules: StaleRules): StaleChoice {
  const isOld = (file: KnownFile): boolean => rules.now - file.changedAt > rules.olderThan;
  const own = new Map(known.specs.map((spec) => [spec.path, ownProtection(spec, rules)]));
  const files = new Map(known.specs.map((spec): [string, KnownFile] => [spec.path, spec]));
  for (const { others } of known.bundles.values()) for (const file of others) files.set(file.path, file);

  const outgoing = groupBy(rules.lifted.has("referenced") ? [] : references, (reference) => reference.from);
  const specsAt = (target: string): string[] => known.bundles.get(target)?.specs.map((spec) => spec.path) ?? [target];
  // Grows while it is walked: what stays keeps its bundle and what it refers to, and those keep more.
  const staying = new Set([...outgoing.keys()].filter((path) => !files.has(path)));
  for (const file of files.values()) {
    if (!isOld(file) || own.get(file.path) || matchesPattern(file, rules)) staying.add(file.path);
  }
  const keptBundles = new Set<string>();
  const keepBundle = (folder: string | null | undefined): void => {
    const bundle = folder && !keptBundles.has(folder) && known.bundles.get(folder);
    if (!bundle) return;
    keptBundles.add(folder);
    for (const file of [...bundle.others, ...(rules.lifted.has("bundle") ? [] : bundle.specs)]) staying.add(file.path);
  };
  for (const [folder, { pinned }] of known.bundles) if (pinned) keepBundle(folder);
  const referrers = new Map<string, string[]>();
  const protectors: StaleChoice["protectors"] = [];
  for (const path of staying) {
    const bundle = files.get(path)?.bundle;
    keepBundle(bundle);
    let specs = 0;
    for (const target of new Set(outgoing.get(path)?.flatMap(({ to }) => specsAt(to)))) {
      const spec = files.get(target);
      if (!spec || target === path) continue;
      if ((referrers.get(target)?.length ?? 0) < MOST_REFERRERS) addTo(referrers, target, path);
      staying.add(target);
      if (isOld(spec) && !own.get(target) && (!bundle || spec.bundle !== bundle)) specs++;
    }
    if (specs > 0) protectors.push({ path, specs });
  }

  const going = [...files.values()].filter(({ path }) => !staying.has(path));
  const bundleOf = ({ bundle }: KnownFile): string | null => (bundle && !keptBundles.has(bundle) ? bundle : null);
  return {
    remove: [...groupBy(going, (file) => bundleOf(file) ?? file.path).values()]
      .flatMap((together) => {
        const ageDays = wholeDays(
          rules.now - together.reduce((newest, file) => Math.max(newest, file.changedAt), -Infinity),
        );
        return together.map((file) => ({
          path: file.path,
          ageDays,
          gitStatus: file.gitStatus,
          bundle: bundleOf(file),
        }));
      })
      .sort(byPath),
    protected: known.specs
      .filter((spec) => isOld(spec) && staying.has(spec.path))
      .map(({ path, linkedTasks }) => {
        const reason = own.get(path) ?? (referrers.has(path) ? "referenced" : "bundle");
        const by = reason === "linked" ? linkedTasks : reason === "referenced" && referrers.get(path);
        return { path, reason, ...(by && { by }) };
      }),
    protectors: protectors.sort((a, b) => b.specs - a.specs || byPath(a, b)),
  };
}
