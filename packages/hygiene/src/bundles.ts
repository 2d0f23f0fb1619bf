import { addTo, groupBy, isBundleByName, isPart, memoize } from "@squad/formats/internal";
import { folderOf, isWithin, nameOf } from "@squad/paths";
import { type Roots, within } from "./scan/roots.ts";
import type { Survey } from "./survey.ts";
import { conventionsOf } from "./tidy/layout.ts";

// Elsewhere, a design.md and a requirements.md may lie beside the code or the manual that they describe.
const UNDER_FOLDER_OF_WORK = /(^|\/)\.?(specs?|plans?|planning|proposals)(\/|$)/i;
const DATED_FOLDER = /(^|\/)20\d\d-\d\d-\d\d-[^/]+$/;

/** Which specs belong together. Where bundles are nested, the outermost counts. */
export interface Bundles {
  of(path: string): string | null;
  /** Each bundle's folder, with those of its specs that were scanned. */
  specs: Map<string, string[]>;
}

export function findBundles({ workspace, world, roots }: Survey, paths: string[]): Bundles {
  const parts = groupBy(paths.filter(isPart), folderOf);
  const conventions = conventionsOf(workspace.settings);
  const isScanned = within(roots.scanned);
  const isUnderRoot = within(roots.everywhere ? roots.standing : [...roots.standing, ...roots.scanned]);
  const isUnderTop = (folder: string): boolean =>
    isUnderRoot(folder) || (roots.everywhere === true && UNDER_FOLDER_OF_WORK.test(folder));
  // To `tidy`, a dated folder is one piece of work from its first part on.
  const fewestParts = (folder: string): number => (roots.everywhere && DATED_FOLDER.test(folder) ? 1 : 2);
  const holdsParts = (folder: string): boolean =>
    (isScanned(folder) ? (parts.get(folder) ?? []) : (world.namesIn(folder) ?? []).filter(isPart)).length >=
    fewestParts(folder);
  const isBundle = (folder: string): boolean =>
    isBundleByName(folder, conventions) ||
    (isUnderTop(folderOf(folder)) && !roots.standing.includes(folder) && holdsParts(folder));
  const bundleAt: (folder: string) => string | null = memoize((folder) =>
    folder === "" ? null : (bundleAt(folderOf(folder)) ?? (isBundle(folder) ? folder : null)),
  );
  const of = (path: string): string | null => bundleAt(folderOf(path));
  const specs = new Map<string, string[]>();
  for (const path of paths) {
    const bundle = of(path);
    if (bundle) addTo(specs, bundle, path);
  }
  return { of, specs };
}

/** What to call a spec that has no title of its own. */
export function fallbackTitle(path: string, bundle: string | null, roots: Roots): string {
  if (bundle) return nameOf(bundle);
  const folder = folderOf(path);
  const saysNothing = isPart(path) && roots.standing.some((top) => top !== folder && isWithin(top, folder));
  return saysNothing ? nameOf(folder) : nameOf(path).replace(/\.[^.]+$/, "");
}
