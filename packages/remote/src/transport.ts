import { messageOf } from "@squad/errors";
import type { Repository } from "@squad/git";
import { GitRemote, type RefUpdate } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import { batcher } from "./batcher.ts";
import { RemoteError } from "./remote-error.ts";

/** Where a run's commits are on the remote. */
export interface RunPlace {
  name: string;
  branch: string;
}

export const refsOfRun = (run: string): string => `refs/squad/${run}`;
/** Only that job's worker writes it, so a late result can replace nothing. */
export const refOfJob = (run: string, taskKey: string, job: string): string => `${refsOfRun(run)}/${taskKey}/${job}`;
/** The branch or ref for a commit that is kept beside the work on `name`. */
export const besides = (name: string, commit: string): string => `${name}--${commit.slice(0, 8)}`;

/** Carries commits to and from the git remote. Calls that overlap share one push, or one fetch. */
export class Transport {
  /** Commits that are known to be in this repository, with all their history. */
  readonly #here = new Set<string>();
  readonly push = batcher<RefUpdate>((updates) =>
    this.remote.push([...new Map(updates.map((update) => [update.ref, update])).values()]),
  );
  readonly #fetch = batcher<{ run: RunPlace; commits: readonly string[] }>(async (wishes) => {
    const wanted = new Set(wishes.flatMap(({ commits }) => commits));
    const missing = [...wanted].filter((commit) => !this.#here.has(commit));
    await this.remote.fetch(missing).catch(async () => {
      // A server that speaks only git's old protocol gives no commit by its id, unless a ref is at it.
      for (const run of new Map(wishes.map(({ run }) => [run.name, run])).values()) await this.fetchAll(run);
      const [absent] = await this.remote.missing(missing);
      if (!absent) return;
      const fix = "Check that the run and its workers use the same remote.";
      throw new RemoteError(
        "commit-missing",
        `The git remote ${this.remote.name} has no commit ${absent.slice(0, 12)}. ${fix}`,
      );
    });
    for (const commit of wanted) this.#here.add(commit);
  });

  private constructor(readonly remote: GitRemote) {}

  static async open(repository: Repository, name: string): Promise<Transport> {
    const remote = await GitRemote.open(repository, name);
    if (remote) return new Transport(remote);
    throw new RemoteError("no-such-remote", `There is no git remote "${name}". To see them, run: git remote -v`);
  }

  async fetch(run: RunPlace, commits: readonly string[]): Promise<void> {
    if (commits.some((commit) => !this.#here.has(commit))) await this.#fetch({ run, commits });
  }

  /** Fetches all that the remote has of a run, and gives its refs. */
  async fetchAll({ name, branch }: RunPlace): Promise<Map<string, string>> {
    const refs = await this.remote.list(refsOfRun(name), `refs/heads/${branch}`);
    await this.remote.fetch([...refs.keys()]);
    return refs;
  }

  /** Git's words may hold the remote's URL, and that a token. */
  #explain(error: unknown): string {
    const said = messageOf(error)
      .replace(/^git failed in .*?: /, "")
      .replace(/^hint:.*$/gm, "")
      .replace(/\s+/g, " ");
    return createMasker({ environment: process.env }).mask(said.trim());
  }

  unusable(error: unknown, fix: string): RemoteError {
    if (error instanceof RemoteError) return error;
    return new RemoteError(
      "remote-unusable",
      `The git remote ${this.remote.name} cannot be used (${this.#explain(error)}). ${fix}`,
    );
  }
}
