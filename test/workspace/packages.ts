import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packageFolders, ROOT } from "../../scripts/support/checkout.mjs";

export interface WorkspacePackage {
  /** Without the scope. */
  name: string;
  folder: string;
  isApp: boolean;
  manifest: Record<string, Record<string, string> | undefined>;
}

export const PACKAGES: WorkspacePackage[] = packageFolders().map((folder: string) => ({
  name: basename(folder),
  folder: join(ROOT, folder),
  isApp: folder.startsWith("apps/"),
  manifest: JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8")),
}));
export const LIBRARIES = PACKAGES.filter(({ isApp }) => !isApp);
/** The private ones come only inside the others, and promise nothing. */
export const PUBLIC_LIBRARIES = LIBRARIES.filter(({ manifest }) => !manifest.private);
export const APPS = PACKAGES.filter(({ isApp }) => isApp);

/** What comes, or may come, with the package when it is installed. */
export function dependenciesOf({ manifest }: WorkspacePackage) {
  return Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies });
}

export function siblingsAmong(names: string[]) {
  return names.filter((name) => name.startsWith("@squad/")).map((name) => name.slice("@squad/".length));
}
