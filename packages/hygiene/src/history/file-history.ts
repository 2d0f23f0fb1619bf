import { memoize } from "@squad/formats/internal";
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
  paths: string[];
  /** For each path: `last`, `changed`, `created` or -1, the number of its `edits`, and those. */
  commits: number[];
  renames: [string, string][];
}

const DIGESTS = "history-4";
const COMMITS = "commits-2";
// Reading all that a longer history changed would take minutes.
const MOST_COMMITS_READ_WHOLE = 100_000;

/** The project's history up to the commit that is checked out. Git reads each commit once. */
export interface Past {
  /** Null without git, and before the first commit. */
  head(): Promise<string | null>;
  /** A very long history is limited to `paths`, and a move from outside them then looks like a new file. */
  of(paths: string[]): Promise<History>;
}

export function openPast({ store, repository: find, warn }: Workspace): Past {
  let found: Promise<string | null> | undefined;
  const head = (): Promise<string | null> =>
    (found ??= find().then((repository) => repository && readHead(repository)));
  const keyOf = (commit: string, { prefix }: Repository, scope: string[]): string =>
    sha256([commit, prefix, ...scope].join("\0"));
  async function loadWhole(repository: Repository, commit: string): Promise<History | null> {
    // Deepening a shallow clone changes its history and not its head, so nothing of it is stored.
    const whole = repository.shallow
      ? digest(await readHistory(repository, commit, []))
      : await cached(store, DIGESTS, keyOf(commit, repository, []), () => readWhole(store, repository, commit));
    return whole && unpack(whole);
  }
  let whole: Promise<History | null> | undefined;
  return {
    head,
    async of(paths): Promise<History> {
      const [repository, commit] = [await find(), await head()];
      if (!repository || !commit) return unpack(digest([]));
      if (repository.shallow)
        warn('This clone is shallow, so specs look younger and calmer than they are. Run "git fetch --unshallow".');
      whole ??= loadWhole(repository, commit);
      const history = await whole;
      if (history) return history;
      const limits = paths.includes("") ? [] : [...new Set(paths)].sort();
      const limited = async (): Promise<Digest> => digest(await readHistory(repository, commit, limits));
      return unpack(await cached(store, DIGESTS, keyOf(commit, repository, ["limited", ...limits]), limited));
    },
  };
}

function unpack({ times, subjects, paths, commits, renames }: Digest): History {
  // Following a moved link needs only the renames.
  const files = memoize(() => {
    const byPath = new Map<string, FileHistory>();
    let at = 0;
    const next = (): number => commits[at++] as number;
    for (const path of paths) {
      const file: FileHistory = { last: next(), changed: next(), created: next(), edits: [] };
      if (file.created === -1) file.created = null;
      for (let left = next(); left > 0; left--) file.edits.push(next());
      byPath.set(path, file);
    }
    return byPath;
  });
  return {
    times,
    subjects,
    renames: new Map(renames),
    get files(): History["files"] {
      return files(null);
    },
  };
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
  const commits: number[] = [];
  for (const { last, changed, created, edits } of files.values()) {
    commits.push(last, changed, created ?? -1, edits.length);
    for (const edit of edits) commits.push(edit);
  }
  const times = newestFirst.map(({ time }) => time);
  return { times, subjects, paths: [...files.keys()], commits, renames: [...renames] };
}
