import { type Commit, type Repository, readHead, readHistory } from "@squad/git";
import { listCommits, readCommits } from "@squad/git/internal";
import type { SpecStore } from "@squad/registry";
import { cached } from "../cache.ts";
import { sha256 } from "../files.ts";
import type { Workspace } from "../workspace.ts";

/** Commits are numbered from the newest. */
export interface FileHistory {
  /** The last commit that touched the path in any way. */
  last: number;
  /** The last commit that did more than move it. */
  changed: number;
  /** The commit that added it, under this name or an earlier one. Null if that was not seen. */
  created: number | null;
  /** The commits that edited it, under this name or an earlier one. Creating it is no edit. */
  edits: number[];
}

export interface History {
  /** When each commit was made. */
  times: number[];
  /** The start of each commit's message. Empty where only a part of the history is read. */
  subjects: string[];
  files: Map<string, FileHistory>;
  /** From each earlier name to the latest. */
  renames: Map<string, string>;
}

interface Digest {
  times: number[];
  subjects: string[];
  files: [string, FileHistory][];
  renames: [string, string][];
}

const DIGESTS = "history-3";
const COMMITS = "commits-2";
// Reading all that a longer history changed would take minutes.
const MOST_COMMITS_READ_WHOLE = 100_000;

/**
 * The project's history, in which git reads each commit once. A very long one is limited to `paths`, and a move from
 * outside them then looks like a new file.
 */
export async function loadHistory({ store, repository: find, warn }: Workspace, paths: string[]): Promise<History> {
  const repository = await find();
  const head = repository && (await readHead(repository));
  if (!repository || !head) return { times: [], subjects: [], files: new Map(), renames: new Map() };
  const limits = paths.includes("") ? [] : [...new Set(paths)].sort();
  const limited = async (): Promise<Digest> => digest(await readHistory(repository, head, limits));
  if (repository.shallow)
    warn('This clone is shallow, so specs look younger and calmer than they are. Run "git fetch --unshallow".');
  // Deepening a shallow clone changes its history and not its head, so nothing of it is stored.
  const keyOf = (scope: string[]): string => sha256([head, repository.prefix, ...scope].join("\0"));
  const { times, subjects, files, renames } = repository.shallow
    ? digest(await readHistory(repository, head, []))
    : ((await cached(store, DIGESTS, keyOf([]), () => readWhole(store, repository, head))) ??
      (await cached(store, DIGESTS, keyOf(["limited", ...limits]), limited)));
  return { times, subjects, files: new Map(files), renames: new Map(renames) };
}

/** Null if there is too much of it. A commit's changes never change, so a pull or a new branch costs only what is new. */
async function readWhole(store: SpecStore, repository: Repository, head: string): Promise<Digest | null> {
  const ids = await listCommits(repository, head, MOST_COMMITS_READ_WHOLE + 1);
  if (ids.length > MOST_COMMITS_READ_WHOLE) return null;
  // Paths are stored from the project's folder, which may be renamed.
  const kind = `${COMMITS}-${sha256(repository.prefix).slice(0, 8)}`;
  const stored = await store.readCache(kind);
  const unread = ids.filter((id) => !stored.has(id));
  const read = new Map((await readCommits(repository, unread)).map((commit, index) => [unread[index] ?? "", commit]));
  await store.writeCache(kind, new Map(Array.from(read, ([id, commit]) => [id, JSON.stringify(commit)])));
  return digest(ids.map((id): Commit => read.get(id) ?? JSON.parse(stored.get(id) ?? "")));
}

function digest(newestFirst: (Commit & { subject?: string })[]): Digest {
  const files = new Map<string, FileHistory>();
  const renames = new Map<string, string>();
  const onlyMoved = new Set<FileHistory>();
  for (const [commit, { changes }] of newestFirst.entries()) {
    // Names are looked up before any is recorded, since one commit can swap two.
    for (const [change, today] of changes.map((each) => [each, renames.get(each.path) ?? each.path] as const)) {
      const isPureMove = change.kind === "renamed" && !change.edited;
      const file = files.get(today) ?? { last: commit, changed: commit, created: null, edits: [] };
      if (isPureMove && !files.has(today)) onlyMoved.add(file);
      else if (!isPureMove && onlyMoved.delete(file)) file.changed = commit;
      if (change.kind === "added") file.created ??= commit;
      if (change.kind === "modified" || (change.kind === "renamed" && change.edited)) file.edits.push(commit);
      if (change.kind === "renamed") renames.set(change.from, today);
      files.set(today, file);
    }
  }
  const subjects = newestFirst.map(({ subject = "" }) => subject);
  return { times: newestFirst.map(({ time }) => time), subjects, files: [...files], renames: [...renames] };
}
