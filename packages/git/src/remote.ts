import { mayAskForFiles } from "./may-ask.ts";
import type { Repository } from "./repository.ts";
import { askGit, runGitForBytes } from "./run-git.ts";

// A transfer that has stalled for a minute fails, so that it can be tried again.
const SETTINGS = ["http.lowSpeedLimit=1", "http.lowSpeedTime=60", "gc.auto=0", "maintenance.auto=false"];
const TRANSFERS: readonly unknown[] = ["ls-remote", "fetch", "push"];
const MOST_REFS = 100;

/** `commit` null deletes the ref. With `force` it may lose commits; with `expect`, only if it is at that one. */
export interface RefUpdate {
  ref: string;
  commit: string | null;
  force?: boolean | undefined;
  expect?: string | undefined;
}

/** One of a repository's remotes. Nothing moves but what is named: no tags, no submodules and no local ref. */
export class GitRemote {
  private constructor(
    private readonly repository: Repository,
    readonly name: string,
  ) {}

  /** Null if the repository has no remote of that name. */
  static async open(repository: Repository, name: string): Promise<GitRemote | null> {
    const url = await askGit(repository.folder, ["config", "--get", `remote.${name}.url`]);
    return url === null ? null : new GitRemote(repository, name);
  }

  /** The commit of each ref that is one of `names`, or lies below one. */
  async list(...names: string[]): Promise<Map<string, string>> {
    const patterns = names.flatMap((name) => [name, `${name}/*`]);
    const lines = (await this.#git(["ls-remote", "--refs", "--", this.name, ...patterns])).split("\n");
    const refs = lines.map((line) => line.split("\t").reverse() as [string, string]);
    return new Map(refs.filter(([ref]) => names.some((name) => ref === name || ref.startsWith(`${name}/`))));
  }

  /** Fetches refs, or commits by their ids. */
  async fetch(wanted: readonly string[]): Promise<void> {
    if (wanted.length === 0) return;
    const flags = [
      "--quiet",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--no-prune",
      "--refmap=",
    ];
    await this.#git(["fetch", ...flags, "--stdin", "--", this.name], `${wanted.join("\n")}\n`);
  }

  /** The user's pre-push hook runs, as Git LFS needs it to. */
  async push(updates: readonly RefUpdate[]): Promise<void> {
    for (let start = 0; start < updates.length; start += MOST_REFS) {
      const batch = updates.slice(start, start + MOST_REFS);
      const leases = batch.flatMap(({ ref, expect }) => (expect ? `--force-with-lease=${ref}:${expect}` : []));
      const specs = batch.map(({ ref, commit, force }) => `${force ? "+" : ""}${commit ?? ""}:${ref}`);
      const flags = ["--quiet", "--no-follow-tags", "--recurse-submodules=no", ...leases];
      await this.#git(["push", ...flags, "--", this.name, ...specs]);
    }
  }

  /** Those of the commits that this repository does not have. */
  async missing(commits: readonly string[]): Promise<string[]> {
    if (commits.length === 0) return [];
    const lines = (await this.#git(["cat-file", "--batch-check"], `${commits.join("\n")}\n`)).split("\n");
    return commits.filter((_, index) => lines[index]?.endsWith(" missing"));
  }

  /** Those of the commits that `tip` holds. None of them is older than `base`. */
  async heldBy(tip: string, base: string, commits: readonly string[]): Promise<string[]> {
    const held = new Set([base, ...(await this.#git(["rev-list", `${base}..${tip}`, "--"])).split("\n")]);
    return commits.filter((commit) => held.has(commit));
  }

  async #git(args: readonly string[], input?: string): Promise<string> {
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    // ssh may ask for a passphrase. In a partial clone, even looking for a commit can fetch.
    const mayAsk = TRANSFERS.includes(args[0]) || mayAskForFiles(this.repository);
    return (await runGitForBytes(this.repository.folder, [...settings, ...args], input, { mayAsk })).toString();
  }
}
