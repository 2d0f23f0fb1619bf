import { existsSync, lstatSync } from "node:fs";
import { asUtf8, memoize, type Outline } from "@squad/formats/internal";
import { type FileStatus, readStatus, stagedRenames } from "@squad/git";
import { folderOf } from "@squad/paths";
import type { SpecRecord } from "@squad/registry";
import { type BundleFile, type Bundles, fallbackTitle, findBundles, listBundle } from "./bundles.ts";
import { type History, openPast, type Past } from "./history/file-history.ts";
import type { OutlinedSpec, OutlineLoader } from "./outlines/outline-loader.ts";
import type { OnRead } from "./scan/read-record.ts";
import { allRoots, findRoots, type Roots, within } from "./scan/roots.ts";
import { gitStatusOf, type Scanned, scan } from "./scan/scan.ts";
import { type CompactSet, compactSet } from "./similarity/compact-set.ts";
import { type Copies, findCopies } from "./similarity/find-copies.ts";
import { spellingIn } from "./spelling.ts";
import type { Workspace } from "./workspace.ts";

export interface Needs {
  /** Each spec's git status, and so its age. */
  git?: boolean;
  copies?: boolean;
  /** Parsing starts while the files are read. `brief` outlines serve for all but a verdict of `tidy`. */
  outlines?: boolean | "brief";
  purge?: boolean;
  /** The whole project is scanned, but for what git ignores outside the folders of specs. */
  everywhere?: boolean;
}

type Statuses = Map<string, FileStatus> | null;

/** One look at the project, for one request. What is costly is loaded when it is first asked for. */
export class Survey {
  readonly now = Date.now();
  readonly specs: SpecRecord[];
  private byPath: Map<string, SpecRecord> | undefined;
  private foundBundles: Bundles | undefined;
  private loadedHistory: Promise<History> | undefined;
  private loadedOutlines: Promise<OutlinedSpec[]> | undefined;
  private outlinesByPath: Promise<Map<string, Outline>> | undefined;
  /** A path as the disk spells it, whatever its case. */
  readonly spelling: (path: string) => string | null;

  static async take(
    workspace: Workspace,
    { git, copies, outlines, purge = false, everywhere }: Needs,
  ): Promise<Survey> {
    const roots = everywhere
      ? { ...findRoots({ ...workspace, paths: [] }), scanned: [""], everywhere }
      : findRoots(workspace);
    const sets = new Map<string, CompactSet>();
    const loader = outlines ? await openOutlines(workspace, outlines === "brief") : null;
    const onRead: OnRead = (spec, bytes) => {
      if (copies && !sets.has(spec.textHash)) sets.set(spec.textHash, compactSet(asUtf8(bytes)));
      loader?.offer(spec, bytes);
    };
    try {
      // Git works while the files are read.
      const repository = git ? await workspace.repository() : null;
      const statuses = repository ? readStatus(repository) : Promise.resolve(null);
      const past = openPast(workspace);
      // Finding the shared folder warns of an operation that was interrupted.
      const [scanned] = await Promise.all([
        scan(workspace, roots, { purge, onRead, ...(git && { statuses }) }),
        statuses,
        workspace.sharedFolder(),
        // Starting a program costs more, the more memory this one has taken.
        git && past.head(),
      ]);
      const survey = new Survey(workspace, roots, scanned, await statuses, past, sets);
      if (!loader) return survey;
      // Only this thread can compare and read the history, so it does that first, while the others parse.
      if (copies) await survey.copies(workspace.settings.threshold);
      if (loader.isBusy && repository && !repository.shallow) await survey.history();
      survey.loadedOutlines = Promise.resolve(await loader.load(survey.specs));
      return survey;
    } finally {
      loader?.close();
    }
  }

  private constructor(
    readonly workspace: Workspace,
    readonly roots: Roots,
    readonly scanned: Scanned,
    /** Every file of the project that git tracks or would add. */
    readonly statuses: Statuses,
    readonly past: Past,
    private readonly sets: Map<string, CompactSet>,
  ) {
    this.specs = scanned.specs;
    this.spelling = spellingIn(workspace.root, scanned.listings);
  }

  /** Of a survey of the whole project, the part that lies in these folders of specs. Nothing is read again. */
  narrowedTo(workspace: Workspace, roots: Roots): Survey {
    const isInside = within(roots.scanned);
    const inside = <Spec extends SpecRecord>(specs: Spec[]): Spec[] => specs.filter(({ path }) => isInside(path));
    const scanned = { ...this.scanned, specs: inside(this.specs), missing: inside(this.scanned.missing) };
    const survey = new Survey(workspace, roots, scanned, this.statuses, this.past, this.sets);
    survey.loadedOutlines = this.loadedOutlines?.then(inside);
    survey.loadedHistory = this.history();
    return survey;
  }

  spec(path: string): SpecRecord | undefined {
    this.byPath ??= indexByPath(this.specs, (spec) => spec);
    return this.byPath.get(path);
  }

  get bundles(): Bundles {
    this.foundBundles ??= findBundles(
      this.workspace,
      this.roots,
      this.specs.map((spec) => spec.path),
    );
    return this.foundBundles;
  }

  /** Whether there is a file or folder at a path, in that very case. */
  readonly exists = memoize(
    (path: string): boolean =>
      this.spelling(path) === path.split("/").filter(Boolean).join("/") && existsSync(`${this.workspace.root}/${path}`),
  );

  /** The file or symlink that is where this folder, or one above it, is needed. */
  readonly fileInTheWayOf: (folder: string) => string | null = memoize((folder) => {
    if (folder === "") return null;
    const above = this.fileInTheWayOf(folderOf(folder));
    if (above) return above;
    const stats = lstatSync(`${this.workspace.root}/${folder}`, { throwIfNoEntry: false });
    return stats?.isDirectory() === false ? folder : null;
  });

  readonly filesOf = memoize((bundle: string): BundleFile[] => listBundle(this.workspace.root, bundle));

  readonly copies = memoize(
    (threshold: number): Promise<Copies> => findCopies(this.workspace, this.specs, threshold, this.sets),
  );

  titleOf({ title, path }: SpecRecord): string {
    return title || fallbackTitle(path, this.spec(path) ? this.bundles.of(path) : null, this.roots);
  }

  /** Each spec with what its text says. */
  outlines(): Promise<OutlinedSpec[]> {
    this.loadedOutlines ??= openOutlines(this.workspace).then((loader) =>
      loader.load(this.specs).finally(() => loader.close()),
    );
    return this.loadedOutlines;
  }

  /** By path. */
  outlinesIfLoaded(): Promise<Map<string, Outline>> | undefined {
    this.outlinesByPath ??= this.loadedOutlines?.then((specs) => indexByPath(specs, ({ outline }) => outline));
    return this.outlinesByPath;
  }

  history(): Promise<History> {
    this.loadedHistory ??= this.past.of(allRoots(this.roots));
    return this.loadedHistory;
  }

  /** From old path to new. */
  async stagedRenames(): Promise<Map<string, string>> {
    const repository = await this.workspace.repository();
    const mayHaveAny = !this.statuses || [...this.statuses.values()].some((status) => status !== "tracked");
    return repository && mayHaveAny ? stagedRenames(repository) : new Map();
  }

  /** When a file last changed, which a move is not. A checkout touches every file, so git's word counts where it can vouch for the file. */
  async dates(): Promise<(file: { path: string; mtime: number }) => number> {
    const { files, times } = await this.history();
    return ({ path, mtime }): number => {
      const committed =
        gitStatusOf(path, this.statuses) === "tracked"
          ? (files.get(path) ?? files.get(path.normalize("NFC")))
          : undefined;
      return Math.min(mtime, times[committed?.changed ?? -1] ?? mtime);
    };
  }
}

function indexByPath<Spec extends SpecRecord, Value>(specs: Spec[], pick: (spec: Spec) => Value): Map<string, Value> {
  const index = new Map<string, Value>();
  for (const spec of specs) index.set(spec.path, pick(spec));
  return index;
}

async function openOutlines(workspace: Workspace, brief = false): Promise<OutlineLoader> {
  return (await import("./outlines/outline-loader.ts")).OutlineLoader.open(workspace, brief);
}
