import { existsSync } from "node:fs";
import { asUtf8, memoize } from "@squad/formats/internal";
import { type FileStatus, readStatus } from "@squad/git";
import type { SpecRecord } from "@squad/registry";
import { type BundleFile, type Bundles, fallbackTitle, findBundles, listBundle } from "./bundles.ts";
import { type History, loadHistory } from "./history/file-history.ts";
import { allRoots, findRoots, type Roots } from "./scan/roots.ts";
import { gitStatusOf, type Scanned, scan } from "./scan/scan.ts";
import { type CompactSet, compactSet } from "./similarity/compact-set.ts";
import { type Copies, findCopies } from "./similarity/find-copies.ts";
import type { Workspace } from "./workspace.ts";

export interface Needs {
  /** Each spec's git status, and so its age. */
  git?: boolean;
  copies?: boolean;
  purge?: boolean;
}

type Statuses = Map<string, FileStatus> | null;

/** One look at the project, for one request. What is costly is loaded when it is first asked for. */
export class Survey {
  readonly now = Date.now();
  readonly specs: SpecRecord[];
  private byPath: Map<string, SpecRecord> | undefined;
  private foundBundles: Bundles | undefined;
  private loadedHistory: Promise<History> | undefined;

  static async take(workspace: Workspace, { git, copies, purge = false }: Needs): Promise<Survey> {
    const roots = findRoots(workspace);
    const sets = new Map<string, CompactSet>();
    const onRead = (textHash: string, bytes: Buffer): void => {
      if (copies && !sets.has(textHash)) sets.set(textHash, compactSet(asUtf8(bytes)));
    };
    // Git works while the files are read.
    const repository = git ? await workspace.repository() : null;
    const statuses = repository ? readStatus(repository) : Promise.resolve(null);
    const [scanned] = await Promise.all([
      scan(workspace, roots, { purge, onRead, ...(git && { statuses }) }),
      statuses,
    ]);
    return new Survey(workspace, roots, scanned, await statuses, sets);
  }

  private constructor(
    readonly workspace: Workspace,
    readonly roots: Roots,
    readonly scanned: Scanned,
    /** Every file of the project that git tracks or would add. */
    readonly statuses: Statuses,
    private readonly sets: Map<string, CompactSet>,
  ) {
    this.specs = scanned.specs;
  }

  spec(path: string): SpecRecord | undefined {
    this.byPath ??= new Map(this.specs.map((spec) => [spec.path, spec]));
    return this.byPath.get(path);
  }

  get bundles(): Bundles {
    this.foundBundles ??= findBundles(
      this.workspace.root,
      this.roots,
      this.specs.map((spec) => spec.path),
    );
    return this.foundBundles;
  }

  /** Whether there is a file or folder at a path. */
  readonly exists = memoize((path: string): boolean => existsSync(`${this.workspace.root}/${path}`));

  readonly filesOf = memoize((bundle: string): BundleFile[] => listBundle(this.workspace.root, bundle));

  readonly copies = memoize(
    (threshold: number): Promise<Copies> => findCopies(this.workspace, this.specs, threshold, this.sets),
  );

  titleOf({ title, path }: SpecRecord): string {
    return title || fallbackTitle(path, this.spec(path) ? this.bundles.of(path) : null, this.roots);
  }

  history(): Promise<History> {
    this.loadedHistory ??= loadHistory(this.workspace, allRoots(this.roots));
    return this.loadedHistory;
  }

  /** When a file last changed. A checkout touches every file, so git's word counts where it can vouch for the file. */
  async dates(): Promise<(file: { path: string; mtime: number }) => number> {
    const { files, times } = await this.history();
    return ({ path, mtime }): number => {
      const committed =
        gitStatusOf(path, this.statuses) === "tracked"
          ? (files.get(path) ?? files.get(path.normalize("NFC")))
          : undefined;
      return Math.min(mtime, times[committed?.last ?? -1] ?? mtime);
    };
  }
}
