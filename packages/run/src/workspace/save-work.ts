import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { type Difference, mergeBase } from "@squad/git/internal";
import { isWithin } from "@squad/paths";
import type { Checkout } from "./checkout.ts";
import { CONFLICT_MARKER, stillOpen, withOpenConflicts } from "./conflicts.ts";
import { toProject, toTop } from "./context.ts";
import { canBeMadeAgain, declaredBy, INBOX, TaskCopies } from "./copies.ts";
import { namesIn, outwardTarget, stampOf, statOf } from "./disk.ts";
import { untickOwnBox } from "./own-box.ts";
import type { Contents } from "./preparation.ts";
import { notesOnSave } from "./save-notes.ts";
import { keepSetAside } from "./set-aside.ts";
import { hidesWork } from "./submodules.ts";
import type { Obstacle, SavedWork, SaveOptions } from "./workspace.ts";
import { WorkspaceError } from "./workspace-error.ts";
import type { Holding } from "./worktree-record.ts";

const [LINK, REPOSITORY] = ["120000 ", "160000 "];

export interface Save {
  work: SavedWork;
  differences: Difference[];
  /** The worker's files that no commit holds. */
  loose: string[];
  /** What neither a commit nor a copy holds, so that the worktree has to be kept. */
  unsaved: string[];
}

/** What a worker has left in a worktree, by what becomes of it. */
export interface Sorted {
  toCommit: string[];
  toCopy: string[];
  repositories: string[];
  /** Submodules that have been written in. */
  submodules: string[];
}

/** Rejects if the folder is gone or has been emptied, which must never be taken for a worker's deletions. */
export async function readContents(checkout: Checkout, { task }: Holding): Promise<Contents> {
  const { top, worktree, context } = checkout;
  const vanished = new WorkspaceError(
    "worktree-vanished",
    `The worktree ${top} has vanished, with any work on ${task.id} that was not saved. Earlier work is on ${task.branch}.`,
  );
  if (!statOf(top)?.isDirectory()) throw vanished;
  const isLinked = worktree.linkedTo() !== null;
  const contents = await checkout.preparation.contents();
  const deleted = contents.modified.filter((path) => !statOf(join(top, path)));
  // Files that were moved have come back under other names.
  const added = contents.untracked.filter((path) => !checkout.preparation.made.has(path));
  if (deleted.length > 0 && (!isLinked || deleted.length > Math.max(1, 2 * added.length))) {
    const tracked = [...(await worktree.index()).keys()];
    const isVisible = (path: string): boolean => !path.startsWith(".");
    const allGone = deleted.filter(isVisible).length === tracked.filter(isVisible).length && deleted.some(isVisible);
    if (isLinked ? allGone && !deleted.every(declaredBy(context, task)) : deleted.length * 2 > tracked.length) {
      const left = [...contents.loose.keys(), ...contents.modified].filter(
        (path) => !checkout.preparation.made.has(path),
      );
      await new TaskCopies(context, task, top).keep(left);
      throw vanished;
    }
  }
  checkout.relink();
  return contents;
}

export function sortContents(checkout: Checkout, { task }: Holding, contents: Contents): Sorted {
  const { top, context, preparation } = checkout;
  const { made } = preparation;
  const isDeclared = declaredBy(context, task);
  const untracked = new Set(contents.untracked);

  const sorted: Sorted = { toCommit: [], toCopy: [], repositories: [], submodules: [] };
  const nested = contents.untracked.flatMap((path) => (path.endsWith("/") ? path.slice(0, -1) : []));
  for (const [path, stamp] of contents.loose) {
    if (made.get(path) === stamp) continue;
    const repository = nested.find((folder) => isWithin(folder, path));
    if (repository !== undefined) {
      const isNew = !made.has(`${repository}/.git/HEAD`) && !made.has(`${repository}/.git`);
      if (!isNew) sorted.toCopy.push(path);
      else if (!sorted.repositories.includes(repository)) sorted.repositories.push(repository);
    } else if (untracked.has(path) && (!made.has(path) || isDeclared(path))) sorted.toCommit.push(path);
    else if (stamp !== "folder") sorted.toCopy.push(path);
  }
  for (const path of contents.modified) {
    if (made.get(path) === stampOf(join(top, path))) continue;
    const isRepository = existsSync(join(top, path, ".git")) && statOf(join(top, path))?.isDirectory();
    (isRepository ? sorted.submodules : sorted.toCommit).push(path);
  }
  const written = contents.changedInSubmodules.filter(
    (path) => preparation.madeInSubmodules.get(path) !== stampOf(join(top, path)),
  );
  for (const folder of contents.submodules.filter((each) => !sorted.submodules.includes(each)))
    if (written.some((path) => isWithin(folder, path)) || hidesWork(join(top, folder))) sorted.submodules.push(folder);
  return sorted;
}

/** Commits what a worker left to its task's branch, and copies what no commit may hold. */
export async function saveWork(
  checkout: Checkout,
  holding: Holding,
  options: SaveOptions,
  earlierLoose: ReadonlySet<string>,
): Promise<Save> {
  const { context, worktree, top, preparation } = checkout;
  const { task } = holding;
  const inProject = (paths: readonly string[]): string[] => paths.map((path) => toProject(context, path));
  const copies = new TaskCopies(context, task, top);
  const contents = await readContents(checkout, holding);
  const decisions = await copies.takeDecisions(contents.loose, preparation.made);
  for (const path of decisions) contents.loose.delete(path);
  const sorted = sortContents(checkout, holding, contents);
  const open = stillOpen(checkout, holding);
  const message = withOpenConflicts(options.message, open);

  const problem = await worktree.stage(sorted.toCommit);
  const hadStagedMade = await unstageMade(checkout, holding, problem === null ? [] : sorted.repositories);
  const first = await worktree.saveIndex(task.branch, message, contents.head);
  let { commit } = first;
  const hasCommitted = first.head !== holding.start;
  // A worker may have abandoned the merge, or reset its branch.
  const mayLackBase = hasCommitted || holding.conflicts.length > 0;
  const base = (mayLackBase && (await mergeBase(context.options.repository, holding.base, commit))) || holding.base;
  let [differences, setAside] = await Promise.all([
    (base === first.head && first.differences) || worktree.differences(base, commit),
    keepSetAside(checkout, holding, commit),
  ]);

  const links = differences.filter(({ path, after }) => after?.startsWith(LINK) && outwardTarget(top, path) !== null);
  // A folder that such a link has replaced is not deleted either.
  const leftOut = differences.filter(({ path }) => links.some((link) => isWithin(link.path, path)));
  await worktree.setEntries(new Map(leftOut.map(({ path, before }) => [path, before])), commit);
  const isRevised = await untickOwnBox(checkout, base, differences, options.ownBox);
  // What must never be committed must not stay in the branch's history either.
  const squashes = links.length > 0 || (hadStagedMade && hasCommitted);
  if (squashes || isRevised) {
    const keepsStart = squashes && (await context.branches.isAncestor(holding.start, commit));
    commit = await commitIndex(
      checkout,
      task.branch,
      commit,
      squashes ? [...(keepsStart ? [holding.start] : []), base] : [commit],
      message,
    );
    differences = await worktree.differences(base, commit);
  }

  const loose = [...sorted.toCopy, ...links.map(({ path }) => path)];
  const isLoose = new Set(loose);
  await copies.forget([...earlierLoose].filter((path) => !isLoose.has(path)));
  const uncopied = await copies.keep(sorted.toCopy);
  const ignored = await copies.declared();
  const edited = preparation.noteEdits(contents).filter((path) => isLoose.has(path) && !ignored.includes(path));
  const willInstall = preparation.noteChanges(differences.map(({ path }) => path));

  const hasModules = differences.some(({ path }) => path === ".gitmodules");
  const pointers = differences
    .filter(({ after }) => after?.startsWith(REPOSITORY))
    .filter(({ path, before }) => namesIn(join(top, path)).length > 0 || (before === null && !hasModules));
  const repositories = [...sorted.repositories, ...pointers.map(({ path }) => path)];
  const movedSubmodules = pointers.filter(({ before }) => before?.startsWith(REPOSITORY)).map(({ path }) => path);
  const isConcerned = (folder: string): boolean => task.files.some((file) => isWithin(folder, toTop(context, file)));
  const unreadable = problem ? sorted.toCommit.filter((path) => !isReadable(join(top, path))) : [];
  const uncommitted = problem ? (await worktree.uncommitted()).filter((path) => sorted.toCommit.includes(path)) : [];
  const mayHoldMarkers = holding.continues || first.conflicts.length > 0;
  const marked = mayHoldMarkers ? await context.branches.changesSince(base, commit, CONFLICT_MARKER) : [];
  const found: [Obstacle["kind"], string[]][] = [
    ["unreadable", unreadable.length > 0 ? unreadable : uncommitted],
    ["submodule", [...new Set([...sorted.submodules.filter(isConcerned), ...movedSubmodules])]],
    ["nested-repository", repositories],
    ["markers", marked.map(({ path }) => path)],
    ["unmarked", open],
  ];
  const [kind, files = []] = found.find(([, paths]) => paths.length > 0) ?? [];

  const conflictStamps = new Map(holding.conflicts);
  const written = sorted.toCommit.filter((path) => conflictStamps.get(path) !== stampOf(join(top, path)));
  const staged = holding.conflicts.length > 0 ? [] : contents.staged;
  const fresh = sorted.toCopy.filter((path) => !earlierLoose.has(path));
  const notes = await notesOnSave(checkout, copies, {
    ...{ differences, ignored, uncopied },
    links: links.map(({ path }) => path),
    edited: willInstall ? [] : edited,
    generated: contents.untracked.filter(
      (path) => isLoose.has(path) && preparation.made.has(path) && !edited.includes(path) && !canBeMadeAgain(path),
    ),
  });
  const work: SavedWork = {
    commit,
    base,
    changed: inProject(differences.map(({ path }) => path)),
    wrote:
      hasCommitted ||
      [written, setAside, staged, fresh, decisions, repositories, sorted.submodules].some(({ length }) => length > 0),
    ignored: inProject(ignored),
    obstacle: kind ? { kind, files: inProject(files), output: kind === "unreadable" ? (problem ?? "") : "" } : null,
    notes: [...setAside, ...notes],
  };
  const unsaved = [
    ...uncommitted,
    ...sorted.submodules,
    ...repositories.filter((path) => namesIn(join(top, path)).length > 0),
  ];
  return { work, differences, loose, unsaved };
}

/** Commits what `saveWork` would, while the worker is still writing. */
export async function snapshotWork(checkout: Checkout, holding: Holding): Promise<string | null> {
  const { context, worktree, top, preparation } = checkout;
  const { task, start, base, conflicts } = holding;
  const [isDeclared, inbox] = [declaredBy(context, task), toTop(context, INBOX)];
  const isWork = (path: string): boolean => {
    const made = preparation.made.get(path);
    if (made === undefined) return !isWithin(inbox, path) && outwardTarget(top, path) === null;
    return made !== stampOf(join(top, path)) && (preparation.entries.has(path) || isDeclared(path));
  };
  // Files that are gone with the whole folder are no deletions.
  const tree = worktree.linkedTo() === null ? null : await worktree.treeOfFiles(start, isWork);
  if (tree === null) return null;
  const message = withOpenConflicts(`Unfinished work on ${task.id}`, stillOpen(checkout, holding));
  const isMerging = conflicts.length > 0 && (await worktree.holdsMergeOf(base));
  return context.branches.commit(tree, isMerging ? [start, base] : [start], message);
}

/** Moves a saved branch on to a commit of what the index holds. */
export async function commitIndex(
  { context, worktree }: Checkout,
  branch: string,
  from: string,
  parents: readonly string[],
  message: string,
): Promise<string> {
  const commit = await context.branches.commit(await worktree.writeTree({ adding: false }), parents, message);
  await worktree.leave(branch, from, commit);
  return commit;
}

/** A worker's own `git add -A` takes in what install and setup made. Says whether the index had any of it. */
async function unstageMade(
  { worktree, top, preparation }: Checkout,
  { start }: Holding,
  others: string[],
): Promise<boolean> {
  const { made, entries } = preparation;
  if (made.size === 0 && others.length === 0) return false;
  const index = await worktree.index();
  const changes = new Map<string, string | null>(others.map((path) => [path, null]));
  const isAsMade = (path: string): boolean => made.get(path) === stampOf(join(top, path));
  for (const [path, entry] of index) {
    const isRepository = entry.startsWith(REPOSITORY) && made.has(`${path}/.git/HEAD`);
    if (isRepository || (made.has(path) && !entries.has(path) && isAsMade(path))) changes.set(path, null);
  }
  for (const [path, entry] of entries) if (index.get(path) !== entry && isAsMade(path)) changes.set(path, entry);
  await worktree.setEntries(changes, start);
  return changes.size > 0;
}

function isReadable(path: string): boolean {
  try {
    if (statOf(path)?.isFile()) accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
