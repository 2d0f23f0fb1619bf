import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type FileStatus, type IgnoreRule, readIgnoreRules, readStatus, stagedRenames } from "@squad/git";
import { fingerprint } from "@squad/undo";
import { type BundleFile, type DiskEntry, endsOfSymlink, inspect, listBundle, listFolder } from "./disk.ts";
import { Observations } from "./recall/observations.ts";
import { type Scanned, skipUnreadable } from "./scan/scan.ts";
import { walk } from "./scan/walk.ts";
import type { Workspace } from "./workspace.ts";

type Moves = (readonly [from: string, to: string])[];

/**
 * The disk, git and the clock, beyond what a scan saw. All that is asked here is noted, which is how a stored answer is
 * known to hold. Paths are from the project root.
 */
export interface World {
  observations: Observations;
  /** Null if there is no such folder. */
  namesIn(folder: string): string[] | null;
  /** Null if nothing is there. */
  inspect(path: string): DiskEntry | null;
  /** Whether it can be reached, in any case that the system allows. */
  isReachable(path: string): boolean;
  read(path: string): Buffer;
  fingerprint(path: string): string | null;
  endsOfSymlink(path: string): string[];
  filesOf(bundle: string): BundleFile[];
  /** All that the project holds. */
  contents(): { files: string[]; symlinks: string[] };
  /** The moves that no commit has: those that are staged, that a scan saw, and that Squad made. */
  moves(): Promise<{ staged: Moves; scanned: Moves; redirected: Moves }>;
  /** Those of the paths that git ignores. */
  ignored(paths: string[]): Promise<[string, IgnoreRule][]>;
  /** The files of the whole repository, by their paths from its top. */
  statusesFromTop(): Promise<[string, FileStatus][]>;
  hasPassed(time: number): boolean;
}

export function observeWorld(workspace: Workspace, scanned: Scanned, statuses: Map<string, FileStatus> | null): World {
  const { root, store } = workspace;
  const now = Date.now();
  const observations = new Observations();
  const inspectNoted = observations.add("inspect", (path) => {
    const entry = inspect(`${root}/${path}`, now);
    if (entry?.content?.stamp === "") observations.giveUp();
    return entry;
  });
  const ignored = observations.add("ignored", async (paths) => {
    const repository = await workspace.repository();
    return repository && paths ? [...(await readIgnoreRules(repository, paths.split("\0")))] : [];
  });
  const hasPassed = observations.add("clock", (time) => now >= Number(time));
  return {
    observations,
    namesIn: observations.add("names", (folder) => scanned.listings.get(folder) ?? listFolder(`${root}/${folder}`)),
    inspect: inspectNoted,
    isReachable: observations.add("reachable", (path) => existsSync(`${root}/${path}`)),
    read(path): Buffer {
      inspectNoted(path);
      return readFileSync(`${root}/${path}`);
    },
    fingerprint: observations.add("fingerprint", (path) => fingerprint(root, path)),
    endsOfSymlink: observations.add("symlink", (path) => endsOfSymlink(root, path)),
    filesOf: observations.add("bundle", (folder) => listBundle(root, folder)),
    contents: observations.add("contents", () => {
      const { files, symlinks } = scanned.everything ?? walk(workspace, [""], skipUnreadable(workspace));
      return { files, symlinks };
    }),
    moves: observations.add("moves", async () => {
      const repository = await workspace.repository();
      const isClean = statuses !== null && [...statuses.values()].every((status) => status === "tracked");
      const { readRedirects } = await import("./references/redirects.ts");
      return {
        staged: repository && !isClean ? [...(await stagedRenames(repository))] : [],
        scanned: (await store.moves()).map(({ from, to }) => [from, to] as const),
        redirected: [...readRedirects(await workspace.sharedFolder())],
      };
    }),
    ignored: (paths) => ignored(paths.join("\0")),
    statusesFromTop: observations.add("statuses", async () => {
      const repository = await workspace.repository();
      if (!repository) return [];
      const folder = join(root, repository.prefix.replace(/[^/]+/g, ".."));
      return [...(await readStatus({ ...repository, folder, prefix: "" }))];
    }),
    hasPassed: (time) => hasPassed(`${time}`),
  };
}
