import { GitError } from "./git-error.ts";
import type { Repository } from "./repository.ts";
import { askGit, fields, limitedTo, runGit, runGitForBytes } from "./run-git.ts";

export type FileChange =
  | { kind: "added" | "modified" | "deleted"; path: string }
  | { kind: "renamed"; path: string; from: string; edited: boolean };

export interface Commit {
  /** The committer's time, in milliseconds. */
  time: number;
  changes: FileChange[];
}

export interface DescribedCommit extends Commit {
  /** The start of its message. */
  subject: string;
}

const COMMIT_MARK = "@";
const LONGEST_SUBJECT = 120;

/** The id of the commit that is checked out, or null before the first commit. */
export function readHead({ folder }: Repository): Promise<string | null> {
  return askGit(folder, ["rev-parse", "--quiet", "--verify", "HEAD^{commit}"]);
}

/** The commits up to `head` that changed something under `paths`, children before parents, from one pass of git. */
export async function readHistory(repository: Repository, head: string, paths: readonly string[]): Promise<Commit[]> {
  const commits = await readLog(repository, ["--date-order", "--end-of-options", head, ...limitedTo(paths)]);
  return commits.map(({ time, changes }) => ({ time, changes }));
}

/** The ids of the project's newest commits, children before parents. It reads no file's changes, so it is quick. */
export async function listCommits({ folder, prefix }: Repository, head: string, most: number): Promise<string[]> {
  const list = ["rev-list", "--date-order", `--max-count=${most}`, head, "--", ...(prefix ? ["."] : [])];
  return (await runGit(folder, list)).split("\n").filter(Boolean);
}

/** These commits in this order, each with all that it changed in the project. */
export async function readCommits(repository: Repository, ids: readonly string[]): Promise<DescribedCommit[]> {
  if (ids.length === 0) return [];
  return readLog(repository, ["--no-walk=unsorted", "--stdin"], `${ids.join("\n")}\n`);
}

async function readLog(repository: Repository, which: string[], input?: string): Promise<DescribedCommit[]> {
  const settings = [
    "log.follow=false",
    "log.showSignature=false",
    "diff.renameLimit=1000",
    "i18n.logOutputEncoding=UTF-8",
  ];
  // -c also lists what a merge changed beyond all of its parents, such as a resolved conflict.
  const log = ["log", "--root", "-c", `--format=${COMMIT_MARK}%ct %s`, ...(await diffOptions(repository))];
  const read = async (...more: string[]): Promise<DescribedCommit[]> => {
    const line = [...settings.flatMap((setting) => ["-c", setting]), ...log, ...more, ...which];
    return parseLog((await runGitForBytes(repository.folder, line, input, { isDispensable: true })).toString());
  };
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof GitError && error.status === 128)) throw error;
    // The clone may lack the contents of old files, which only an edited rename needs.
    return read("--find-renames=100%");
  }
}

/** Renames that are staged and not yet committed, as old path to new path. */
export async function stagedRenames(repository: Repository): Promise<Map<string, string>> {
  const output = await runGit(repository.folder, [
    "diff",
    "--cached",
    "--diff-filter=R",
    ...(await diffOptions(repository)),
  ]);
  const changes = parseLog(`${COMMIT_MARK}0\0${output}`).flatMap((commit) => commit.changes);
  return new Map(changes.flatMap((change) => (change.kind === "renamed" ? [[change.from, change.path]] : [])));
}

/** A file's bytes in the commit that is checked out, or null if it is not there. */
export async function readCommittedFile({ folder, prefix }: Repository, path: string): Promise<Buffer | null> {
  try {
    return await runGitForBytes(folder, ["cat-file", "blob", `HEAD:${prefix}${path}`]);
  } catch (error) {
    if (error instanceof GitError && error.status === 128) return null;
    throw error;
  }
}

async function diffOptions({ folder }: Repository): Promise<string[]> {
  // Finding an edited rename reads old file contents, which a partial clone would fetch from the network.
  const partial = await askGit(folder, [
    "config",
    "--get-regexp",
    "^remote\\..*\\.promisor$|^extensions\\.partialclone$",
  ]);
  return ["--name-status", "-z", "--relative", "--no-color", partial ? "--find-renames=100%" : "--find-renames"];
}

function parseLog(output: string): DescribedCommit[] {
  const commits: DescribedCommit[] = [];
  const parts = fields(output).values();
  const nextPath = (): string => parts.next().value ?? "";
  for (const part of parts) {
    const status = part.trim();
    const changes = commits.at(-1)?.changes;
    if (status.startsWith(COMMIT_MARK)) {
      const subject = status.replace(/^\S+ ?/, "").slice(0, LONGEST_SUBJECT);
      commits.push({ time: Number.parseInt(status.slice(1), 10) * 1000, subject, changes: [] });
    } else if (/^R\d/.test(status))
      changes?.push({ kind: "renamed", from: nextPath(), path: nextPath(), edited: status !== "R100" });
    // Only --follow finds copies.
    else if (/^C\d/.test(status)) changes?.push({ kind: "added", path: [nextPath(), nextPath()][1] ?? "" });
    else if (status) changes?.push({ kind: kindOf(status), path: nextPath() });
  }
  return commits;
}

/** A merge has one status letter for each parent. */
function kindOf(status: string): "added" | "modified" | "deleted" {
  if (/^A+$/.test(status)) return "added";
  return /^D+$/.test(status) ? "deleted" : "modified";
}

/** The paths, from the top of the repository, that a file had in earlier commits. The latest comes first. */
export async function formerNames(repository: Repository, path: string): Promise<string[]> {
  if (!(await readHead(repository))) return [];
  const commits = await readLog(repository, ["--follow", "--no-relative", "--", path]);
  const changes = commits.flatMap((commit) => commit.changes);
  return changes.flatMap((change) => (change.kind === "renamed" ? change.from : []));
}
