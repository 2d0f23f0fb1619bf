import { constants, mkdirSync, realpathSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReusedWorktree, Survey } from "@squad/git/internal";
import { foldersAbove, projectPath } from "@squad/paths";
import { type CommandPlace, runCommand } from "./commands.ts";
import type { WorkspaceContext } from "./context.ts";
import {
  blockerOf,
  copyAcross,
  makeWritable,
  outwardTarget,
  remove,
  removeIfEmpty,
  type Stamps,
  stampAll,
  stampOf,
  statOf,
} from "./disk.ts";
import { installInputMatcher } from "./install-inputs.ts";
import type { CommandFailure } from "./workspace.ts";
import type { Made } from "./worktree-record.ts";

const PAUSE_BEFORE_RETRY_MS = 500;
// What tools rewrite whenever they run, and check before they trust.
const CACHE =
  /(^|\/)(__pycache__|\.[\w-]*cache|\.(vite|turbo|gradle|next))\/|^target\/|\.(log|pyc|tsbuildinfo)$|\.pnpm-workspace-state/;

export interface Contents extends Survey {
  /** Every file that git does not track. */
  loose: Stamps;
}

export interface PrepareOptions {
  /** False if the files are those that setup last ran on. */
  hasMoved?: boolean;
  /** The files in conflict, if a merge is open. */
  conflicts?: readonly string[];
  /** Loose files that a worker wrote. */
  written?: ReadonlySet<string>;
  tries?: number;
  installOnly?: boolean;
}

/** Runs install and setup in one worktree, and knows which files they made. */
export class Preparation {
  /** All that install, setup and `.worktreeinclude` made or changed. */
  made: Stamps = new Map();
  /** The index's entries for the tracked ones among them. */
  entries = new Map<string, string>();
  /** What they changed in submodules and git does not ignore. */
  madeInSubmodules: Stamps = new Map();
  #installed = new Set<string>();
  /** The folders and single files of install's that a worker has changed. They go when its task does. */
  readonly #spoiled = new Set<string>();
  readonly #copiedIn: Stamps = new Map();
  #installedFrom: string | null = null;
  #isSetUp = false;
  #isInput: ((path: string) => boolean) | undefined;

  constructor(
    private readonly context: WorkspaceContext,
    private readonly worktree: ReusedWorktree,
  ) {}

  get stored(): Made {
    return { stamps: [...this.made], entries: [...this.entries] };
  }

  set stored({ stamps, entries }: Made) {
    [this.made, this.entries] = [new Map(stamps), new Map(entries)];
  }

  async contents(): Promise<Contents> {
    const { top } = this.worktree;
    // Git only warns of a file that it cannot remove from a read-only folder, which would then pass for new work.
    let survey = await this.worktree.survey((folders) => {
      for (const folder of [...folders].sort())
        if (!blockerOf(top, folder)) makeWritable(join(top, folder), { deep: false });
    });
    if (!survey.isComplete) {
      makeWritable(top, { deep: true });
      survey = await this.worktree.survey();
    }
    return { ...survey, loose: await stampAll(top, [...survey.untracked, ...survey.ignored]) };
  }

  /** Removes every loose file but those that install made, unchanged copies of the user's, and those in `spared`. */
  async sweep({ loose, untracked, ignored, skipped }: Contents, spared?: ReadonlySet<string>): Promise<void> {
    const { top } = this.worktree;
    const kept: Stamps = new Map();
    const holdsKept = new Set<string>();
    const spoiled = new Set(spared ? [] : this.#spoiled);
    if (!spared) this.#spoiled.clear();
    if (spoiled.size > 0) this.#installedFrom = null;
    for (const [path, stamp] of loose) {
      if (spoiled.size > 0 && [...foldersAbove(path), path].some((each) => spoiled.has(each))) continue;
      if (!this.#installed.has(path) && !spared?.has(path) && this.#copiedIn.get(path) !== stamp) continue;
      kept.set(path, stamp);
      for (let end = path.lastIndexOf("/"); end > 0 && !holdsKept.has(path.slice(0, end)); ) {
        holdsKept.add(path.slice(0, end));
        end = path.lastIndexOf("/", end - 1);
      }
    }
    const wholeFolders = new Set(
      [...untracked, ...ignored].flatMap((path) => (path.endsWith("/") ? path.slice(0, -1) : [])),
    );
    const doomed = new Set<string>();
    for (const path of loose.keys()) {
      if (kept.has(path)) continue;
      const above = foldersAbove(path);
      const start = above.findIndex((folder) => wholeFolders.has(folder));
      doomed.add((start >= 0 && above.slice(start).find((folder) => !holdsKept.has(folder))) || path);
    }
    for (const path of doomed) {
      await remove(join(top, path));
      for (const folder of foldersAbove(path).reverse()) if (!removeIfEmpty(join(top, folder))) break;
    }
    await this.worktree.notice(skipped);
    const left = [...this.#installed].filter((path) => kept.has(path) || statOf(join(top, path))?.isDirectory());
    if (left.length < this.#installed.size) this.#installedFrom = null;
    this.#installed = new Set(left);
    this.made = new Map([...kept].filter(([path]) => this.#installed.has(path) || this.made.has(path)));
    this.entries = new Map();
  }

  /** Git refuses a merge that brings files where install has put some. Says whether there were any. */
  async makeWayFor(paths: readonly string[]): Promise<boolean> {
    const inTheWay = paths.flatMap((path) => [...foldersAbove(path), path]).filter((path) => this.#installed.has(path));
    for (const path of inTheWay) await remove(join(this.worktree.top, path));
    if (inTheWay.length > 0) this.#installedFrom = null;
    return inTheWay.length > 0;
  }

  /** A worker that changed a manifest has probably installed from it too. Says whether that is so. */
  noteChanges(paths: readonly string[]): boolean {
    const isChanged = Boolean(this.context.options.install) && paths.some(this.#inputMatcher());
    if (isChanged) this.#installedFrom = null;
    return isChanged;
  }

  /**
   * Gives the files of install's that have been changed or deleted since. Most package managers do not notice that, so
   * the whole ignored folder around each is to be made anew.
   */
  noteEdits({ loose, ignored }: Contents, mayChange?: (path: string) => boolean): string[] {
    const { top } = this.worktree;
    const edited = [...this.#installed].filter(
      (path) =>
        (loose.get(path) ?? stampOf(join(top, path))) !== this.made.get(path) &&
        !CACHE.test(path) &&
        !mayChange?.(path),
    );
    const folders = new Set(ignored);
    for (const path of edited)
      this.#spoiled.add(foldersAbove(path).find((folder) => folders.has(`${folder}/`)) ?? path);
    return edited;
  }

  async prepare(place: CommandPlace, options: PrepareOptions = {}): Promise<CommandFailure | null> {
    const { install, setup } = this.context.options;
    if (options.hasMoved !== false) this.#isSetUp = false;
    mkdirSync(this.worktree.folder, { recursive: true });
    await this.#copyIncluded();
    const inputs = install ? await this.#inputs() : null;
    if (install && inputs !== this.#installedFrom) {
      const others = new Set([...this.made.keys()].filter((path) => !this.#installed.has(path)));
      [this.#installedFrom, this.#isSetUp] = [null, false];
      const failure = await this.#run("install", install, place, options);
      const own = [...this.made.keys()].filter((path) => !others.has(path) && !this.entries.has(path));
      // What a failed install left is swept away with the task.
      this.#installed = new Set(failure ? [] : own);
      if (failure) return failure;
      this.#installedFrom = inputs;
    }
    if (!setup || this.#isSetUp || options.installOnly) return null;
    const failure = await this.#run("setup", setup, place, options);
    this.#isSetUp = failure === null;
    return failure;
  }

  async #run(
    step: "install" | "setup",
    line: string,
    place: CommandPlace,
    { conflicts = [], written, tries = conflicts.length > 0 ? 1 : 2 }: PrepareOptions,
  ): Promise<CommandFailure | null> {
    const { top } = this.worktree;
    const isMerging = conflicts.length > 0;
    const before = new Map(conflicts.map((path) => [path, stampOf(join(top, path))]));
    let failure = await runCommand(step, line, place);
    for (let tried = 1; failure && tried < tries; tried++) {
      await sleep(PAUSE_BEFORE_RETRY_MS);
      failure = await runCommand(step, line, place);
    }
    const { loose, modified, staged, changedInSubmodules } = await this.contents();
    const touched = [...modified, ...(isMerging ? [] : staged)]
      .map((path): [string, string] => [path, stampOf(join(top, path))])
      .filter(([path, stamp]) => this.entries.has(path) || before.get(path) !== stamp);
    const index = touched.length > 0 ? await this.worktree.index() : new Map<string, string>();
    // For a file that the command staged, the entry to go back to is the one in HEAD.
    if (!isMerging && staged.length > 0) {
      const tree = await this.worktree.writeTree({ adding: false });
      for (const { path, before: entry } of await this.worktree.differences("HEAD", tree)) index.set(path, entry ?? "");
    }
    this.entries = new Map(touched.flatMap(([path]) => (index.get(path) ? [[path, `${index.get(path)}`]] : [])));
    this.made = new Map([...loose, ...touched].filter(([path]) => !written?.has(path)));
    this.madeInSubmodules = new Map(changedInSubmodules.map((path) => [path, stampOf(join(top, path))]));
    return failure;
  }

  async #copyIncluded(): Promise<void> {
    const [{ top }, { checkout }] = [this.worktree, this.context];
    const included = new Set(await this.context.included());
    for (const path of included) {
      const [source, target] = [join(checkout, path), join(top, path)];
      const stats = statOf(target) || blockerOf(top, path) ? undefined : statSync(source, { throwIfNoEntry: false });
      if (!stats) continue;
      // A link stays one if the worktree gets what it leads to. Any other could be used to write to the user's files.
      const isInnerLink = statOf(source)?.isSymbolicLink() && outwardTarget(checkout, path) === null;
      if (isInnerLink && (stats.isDirectory() || included.has(`${projectPath(checkout, realpathSync(source))}`))) {
        await copyAcross(checkout, top, path);
      } else if (stats.isFile()) {
        mkdirSync(dirname(target), { recursive: true });
        await copyFile(source, target, constants.COPYFILE_FICLONE);
      } else continue;
      this.made.set(path, stampOf(target));
      this.#copiedIn.set(path, stampOf(target));
    }
  }

  async #inputs(): Promise<string> {
    const isInput = this.#inputMatcher();
    return [...(await this.worktree.index())].filter(([path]) => isInput(path)).join("\n");
  }

  #inputMatcher(): (path: string) => boolean {
    const { repository, installInputs } = this.context.options;
    this.#isInput ??= installInputMatcher(repository.prefix, installInputs);
    return this.#isInput;
  }
}
