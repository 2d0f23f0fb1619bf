import { basename, dirname, join, posix } from "node:path";
import { fold, isWithin } from "@squad/paths";
import picomatch from "picomatch";
import { someOf } from "../state/views.ts";
import { toProject, toTop, type WorkspaceContext } from "./context.ts";
import { blockerOf, copyAcross, namesIn, remove, type Stamps, stampAll, statOf } from "./disk.ts";
import type { TaskPlace } from "./workspace.ts";

export const INBOX = ".squad/decisions/inbox";
const COPY_LIMIT_MB = 50;

// What a package manager or a compiler can make again.
const DEPENDENCIES =
  /(^|\/)(node_modules|\.?venv|site-packages|__pycache__|\.[\w-]*cache|\.(git|tox|gradle|turbo|next))\//;
const BUILT = /(^|\/)(dist|build|out|target|obj|vendor|coverage)\/|\.(log|pyc|o|class|map|tsbuildinfo)$/;

export function canBeMadeAgain(path: string): boolean {
  return DEPENDENCIES.test(path) || BUILT.test(path);
}

/** What a build writes anew, unlike the dependencies that it reads. */
export function isBuildOutput(path: string): boolean {
  return BUILT.test(path) && !DEPENDENCIES.test(path) && !/(^|\/)vendor\//.test(path);
}

/** Whether a task declares a path, which is from the top of the working tree. */
export function declaredBy(context: WorkspaceContext, { files }: TaskPlace): (path: string) => boolean {
  const declared = files.filter(Boolean).map((file) => fold(posix.normalize(file)).replace(/\/$/, ""));
  const globs = declared.filter((file) => /[*?[{]/.test(file)).map((glob) => glob.replace(/[()]/g, "\\$&"));
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  return (path) => {
    const file = fold(toProject(context, path));
    return declared.some((folder) => isWithin(folder, file)) || matches(file);
  };
}

/** The copies, in the run's folder, of a task's files that no commit holds. */
export class TaskCopies {
  readonly folder: string;
  /** For sources past the limit. It is beside the worktree, so on the same disk. */
  readonly #overflow: string;
  readonly #isDeclared: (path: string) => boolean;

  constructor(
    private readonly context: WorkspaceContext,
    private readonly task: TaskPlace,
    private readonly top: string,
  ) {
    this.folder = `${task.stem}.ignored`;
    this.#overflow = join(dirname(top), `${context.options.run}--${basename(this.folder)}`);
    this.#isDeclared = declaredBy(context, task);
  }

  /** Copies sources first and small files first, up to the limit. Gives those that the run's folder did not get. */
  async keep(paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const sizeOf = (root: string, path: string): number => statOf(join(root, path))?.size ?? 0;
    const fresh = new Set(paths);
    const files = [...new Set([...paths, ...(await this.#list())])]
      .map((path) => ({ path, rank: this.#rank(path), size: sizeOf(fresh.has(path) ? this.top : this.folder, path) }))
      .sort((a, b) => a.rank - b.rank || a.size - b.size);
    let room = COPY_LIMIT_MB * 1_000_000;
    const leftOut: string[] = [];
    for (const { path, size, rank } of files) {
      const fits = size <= room;
      if (fits) room -= size;
      const copy = (to: string): Promise<boolean> =>
        copyAcross(this.top, to, path, { shares: to === this.#overflow }).then(
          () => true,
          (error: NodeJS.ErrnoException) => (error.code === "EACCES" ? false : Promise.reject(error)),
        );
      if (!fresh.has(path) || (fits && (await copy(this.folder)))) continue;
      leftOut.push(path);
      if (rank < 2) await copy(this.#overflow);
    }
    return leftOut;
  }

  /** Sentences on the files that `keep` left out. Dependencies are named by their folder. */
  describeUncopied(paths: readonly string[]): string[] {
    const isKept = (path: string): boolean => statOf(join(this.#overflow, path)) !== undefined;
    const kept = paths.filter(isKept).map((path) => toProject(this.context, path));
    const dropped = paths.filter((path) => !isKept(path));
    const names = dropped.map((path) => {
      const folder = DEPENDENCIES.exec(path);
      const name = toProject(this.context, folder ? path.slice(0, folder.index + folder[0].length - 1) : path);
      return folder ? `some of ${name}` : name;
    });
    const limit = `the run's folder takes only ${COPY_LIMIT_MB} MB of readable files for a task`;
    return [
      ...(kept.length > 0 ? [`Git ignores ${someOf(kept)}, and ${limit}. It is kept in ${this.#overflow}`] : []),
      ...(names.length > 0 ? [`Git ignores ${someOf([...new Set(names)])}, and there is no copy: ${limit}.`] : []),
    ];
  }

  /** Like `keep`, but a copy stays if it is newer, as one from a later attempt in another worktree is. */
  async keepNewer(paths: readonly string[]): Promise<void> {
    const timeOf = (root: string, path: string): number => statOf(join(root, path))?.mtimeMs ?? 0;
    const uncopied = await this.keep(paths.filter((path) => timeOf(this.top, path) > timeOf(this.folder, path)));
    for (const note of this.describeUncopied(uncopied)) this.context.warn(note);
  }

  /** Drops the copies of files that the worker has since deleted or committed. */
  async forget(paths: readonly string[]): Promise<void> {
    for (const path of paths) if (!blockerOf(this.folder, path)) await remove(join(this.folder, path));
  }

  /** Puts an earlier attempt's sources into a worktree that lacks them. Gives their paths. */
  async restore(): Promise<string[]> {
    const isMissing = (path: string): boolean => !statOf(join(this.top, path)) && !blockerOf(this.top, path);
    const paths = (await this.#list()).filter(
      (path) => this.#rank(path) < 2 && statOf(join(this.folder, path))?.isFile() && isMissing(path),
    );
    for (const path of paths) await copyAcross(this.folder, this.top, path);
    return paths;
  }

  async declared(): Promise<string[]> {
    return (await this.#list()).filter((path) => this.#rank(path) === 0).sort();
  }

  /** The inbox is kept out of the task's branch, so its notes wait in the run's folder until the task merges. */
  async takeDecisions(loose: Stamps, made: Stamps): Promise<string[]> {
    const inbox = toTop(this.context, INBOX);
    const notes = [...loose.keys()].filter(
      (path) => path.startsWith(`${inbox}/`) && !made.has(path) && statOf(join(this.top, path))?.isFile(),
    );
    for (const path of notes) {
      await copyAcross(join(this.top, inbox), `${this.task.stem}.decisions`, posix.relative(inbox, path));
      await remove(join(this.top, path));
    }
    return notes;
  }

  async #list(): Promise<string[]> {
    const stamps = await stampAll(this.folder, namesIn(this.folder));
    return [...stamps].flatMap(([path, stamp]) => (stamp === "folder" ? [] : path));
  }

  #rank(path: string): number {
    if (DEPENDENCIES.test(path)) return this.task.files.includes(toProject(this.context, path)) ? 0 : 3;
    return this.#isDeclared(path) ? 0 : BUILT.test(path) ? 2 : 1;
  }
}
