import { asUtf8, memoize, type Outline } from "@squad/formats/internal";
import { type FileStatus, readStatus } from "@squad/git";
import { folderOf } from "@squad/paths";
import type { SpecRecord } from "@squad/registry";
import { type Bundles, fallbackTitle, findBundles } from "./bundles.ts";
import { type History, openPast, type Past } from "./history/file-history.ts";
import type { OutlinedSpec, OutlineLoader } from "./outlines/outline-loader.ts";
import type { OnRead } from "./scan/read-record.ts";
import { allRoots, findRoots, type Roots, within } from "./scan/roots.ts";
import { gitStatusOf, type Scanned, scan } from "./scan/scan.ts";
import { type CompactSet, compactSet } from "./similarity/compact-set.ts";
import { type Copies, findCopies } from "./similarity/find-copies.ts";
import { spellingIn } from "./spelling.ts";
import type { Workspace } from "./workspace.ts";
import { observeWorld, type World } from "./world.ts";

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
    let loader: OutlineLoader | undefined;
    const beforeReading = async (): Promise<void> => {
      if (outlines) loader = await openOutlines(workspace, outlines === "brief");
    };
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
        scan(workspace, roots, { purge, beforeReading, onRead, ...(git && { statuses }) }),
        statuses,
        workspace.sharedFolder(),
        // Starting a program costs more, the more memory this one has taken.
        git && past.head(),
      ]);
      const world = observeWorld(workspace, scanned, await statuses);
      const survey = new Survey(workspace, roots, scanned, await statuses, past, world, sets, outlines);
      // Where nothing has changed, a stored answer may make the outlines needless.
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
    readonly world: World,
    private readonly sets: Map<string, CompactSet>,
    private readonly neededOutlines: Needs["outlines"],
    /** The survey that this one is a part of. */
    private readonly whole?: Survey,
  ) {
    this.specs = scanned.specs;
    this.spelling = spellingIn(world.namesIn);
  }

  /** Of a survey of the whole project, the part that lies in these folders of specs. Nothing is read again. */
  narrowedTo(workspace: Workspace, roots: Roots): Survey {
    const scanned = { ...this.scanned, specs: inside(roots, this.specs), missing: inside(roots, this.scanned.missing) };
    const { statuses, past, world, sets, neededOutlines } = this;
    return new Survey(workspace, roots, scanned, statuses, past, world, sets, neededOutlines, this);
  }

  spec(path: string): SpecRecord | undefined {
    this.byPath ??= indexByPath(this.specs, (spec) => spec);
    return this.byPath.get(path);
  }

  get bundles(): Bundles {
    this.foundBundles ??= findBundles(
      this,
      this.specs.map((spec) => spec.path),
    );
    return this.foundBundles;
  }

  /** Whether there is a file or folder at a path, in that very case. */
  readonly exists = memoize(
    (path: string): boolean =>
      this.spelling(path) === path.split("/").filter(Boolean).join("/") && this.world.isReachable(path),
  );

  /** The file or symlink that is where this folder, or one above it, is needed. */
  readonly fileInTheWayOf: (folder: string) => string | null = memoize((folder) => {
    if (folder === "") return null;
    const above = this.fileInTheWayOf(folderOf(folder));
    if (above) return above;
    return (this.world.inspect(folder)?.kind ?? "folder") === "folder" ? null : folder;
  });

  readonly copies = memoize(
    (threshold: number): Promise<Copies> => findCopies(this.workspace, this.specs, threshold, this.sets),
  );

  titleOf({ title, path }: SpecRecord): string {
    return title || fallbackTitle(path, this.spec(path) ? this.bundles.of(path) : null, this.roots);
  }

  /** Each spec with what its text says. */
  outlines(): Promise<OutlinedSpec[]> {
    this.loadedOutlines ??=
      this.whole?.outlines().then((specs) => inside(this.roots, specs)) ??
      openOutlines(this.workspace, this.neededOutlines === "brief").then((loader) =>
        loader.load(this.specs).finally(() => loader.close()),
      );
    return this.loadedOutlines;
  }

  /** By path, if they are loaded or will have to be. */
  outlinesIfLoaded(): Promise<Map<string, Outline>> | undefined {
    const outlines = this.neededOutlines ? this.outlines() : this.loadedOutlines;
    this.outlinesByPath ??= outlines?.then((specs) => indexByPath(specs, ({ outline }) => outline));
    return this.outlinesByPath;
  }

  history(): Promise<History> {
    this.loadedHistory ??= this.whole?.history() ?? this.past.of(allRoots(this.roots));
    return this.loadedHistory;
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

function inside<Spec extends SpecRecord>({ scanned }: Roots, specs: Spec[]): Spec[] {
  const isInside = within(scanned);
  return specs.filter(({ path }) => isInside(path));
}

function indexByPath<Spec extends SpecRecord, Value>(specs: Spec[], pick: (spec: Spec) => Value): Map<string, Value> {
  const index = new Map<string, Value>();
  for (const spec of specs) index.set(spec.path, pick(spec));
  return index;
}

async function openOutlines(workspace: Workspace, brief: boolean): Promise<OutlineLoader> {
  return (await import("./outlines/outline-loader.ts")).OutlineLoader.open(workspace, brief);
}
