import { constants, copyFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReusedWorktree, Survey } from "@squad/git/internal";
import { foldersAbove } from "@squad/paths";
import { type CommandPlace, runCommand } from "./commands.ts";
import type { WorkspaceContext } from "./context.ts";
import { blockerOf, remove, removeIfEmpty, type Stamps, stampAll, stampOf, statOf } from "./disk.ts";
import { installInputMatcher } from "./install-inputs.ts";
import type { CommandFailure } from "./workspace.ts";
import type { Made } from "./worktree-record.ts";

const PAUSE_BEFORE_RETRY_MS = 500;

export interface Contents extends Survey {
  /** Every file that git does not track. */
  loose: Stamps;
}

export interface PrepareOptions {
  /** `fresh`: nothing of an earlier setup is left. `newer`: the files have changed since. `same`: they have not. */
  files: "fresh" | "newer" | "same";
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
  #installed = new Set<string>();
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
    const survey = await this.worktree.survey();
    return { ...survey, loose: await stampAll(this.worktree.top, [...survey.untracked, ...survey.ignored]) };
  }

  /** Removes every loose file but those that install made and those in `spared`. */
  async sweep({ loose, untracked, ignored, skipped }: Contents, spared?: ReadonlySet<string>): Promise<void> {
    const { top } = this.worktree;
    const kept: Stamps = new Map();
    const holdsKept = new Set<string>();
    for (const [path, stamp] of loose) {
      if (!this.#installed.has(path) && !spared?.has(path)) continue;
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

  /** A worker that changed a manifest has probably installed from it too. */
  noteChanges(paths: readonly string[]): void {
    if (this.context.options.install && paths.some(this.#inputMatcher())) this.#installedFrom = null;
  }

  async prepare(place: CommandPlace, options: PrepareOptions): Promise<CommandFailure | null> {
    const { install, setup } = this.context.options;
    if (options.files !== "same") this.#isSetUp = false;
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
    { files, written, tries = 2 }: PrepareOptions,
  ): Promise<CommandFailure | null> {
    const { top } = this.worktree;
    const inConflict = files === "newer" ? (await this.worktree.survey()).modified : [];
    const before = new Map(inConflict.map((path) => [path, stampOf(join(top, path))]));
    let failure = await runCommand(step, line, place);
    for (let tried = 1; failure && tried < tries; tried++) {
      await sleep(PAUSE_BEFORE_RETRY_MS);
      failure = await runCommand(step, line, place);
    }
    const { loose, modified, staged } = await this.contents();
    const touched = [...modified, ...(files === "newer" ? [] : staged)]
      .map((path): [string, string] => [path, stampOf(join(top, path))])
      .filter(([path, stamp]) => this.entries.has(path) || before.get(path) !== stamp);
    const index = touched.length > 0 ? await this.worktree.index() : new Map<string, string>();
    // For a file that the command staged, the entry to go back to is the one in HEAD.
    if (files !== "newer" && staged.length > 0) {
      const tree = await this.worktree.writeTree({ adding: false });
      for (const { path, before: entry } of await this.worktree.differences("HEAD", tree)) index.set(path, entry ?? "");
    }
    this.entries = new Map(touched.flatMap(([path]) => (index.get(path) ? [[path, `${index.get(path)}`]] : [])));
    this.made = new Map([...loose, ...touched].filter(([path]) => !written?.has(path)));
    return failure;
  }

  async #copyIncluded(): Promise<void> {
    const { top } = this.worktree;
    for (const path of await this.context.included()) {
      const [source, target] = [join(this.context.checkout, path), join(top, path)];
      if (statOf(target) || blockerOf(top, path) || !statSync(source, { throwIfNoEntry: false })?.isFile()) continue;
      mkdirSync(dirname(target), { recursive: true });
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
      this.made.set(path, stampOf(target));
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
