import type { Branches } from "@squad/git";
import type { RunState } from "@squad/run";
import { branchOfTask } from "@squad/run/internal";
import { keepTrying } from "../keep-trying.ts";
import { type RunPlace, refsOfRun, type Transport } from "../transport.ts";

/** Keeps what the remote has of a run in step with this clone. */
export class RunRefs {
  /** Commits that the remote is known to have. */
  readonly #published = new Set<string>();

  constructor(
    private readonly transport: Transport,
    private readonly branches: Branches,
    private readonly run: RunPlace,
    private readonly warn: (message: string) => void,
  ) {}

  /** For a resume: brings this clone's branches up to what another machine has done. None loses a commit. */
  async restore(state: RunState): Promise<void> {
    const refs = await this.transport.fetchAll(this.run);
    for (const commit of refs.values()) this.#published.add(commit);
    const tip = refs.get(`refs/heads/${this.run.branch}`);
    if (tip) await this.#catchUp(this.run.branch, tip);
    for (const task of state.tasks) {
      if (task.work && task.state !== "merged") await this.#catchUp(branchOfTask(state, task), task.work.commit);
    }
  }

  async pushBranch(tip: string): Promise<void> {
    await this.transport.push({ ref: `refs/heads/${this.run.branch}`, commit: tip });
    this.#published.add(tip);
  }

  /** Makes sure that a worker, or a resume elsewhere, can fetch the commits. */
  async publish(commits: readonly string[]): Promise<void> {
    const push = async (commit: string): Promise<void> => {
      await this.transport.push({ ref: `${refsOfRun(this.run.name)}/commits/${commit}`, commit });
      this.#published.add(commit);
    };
    await Promise.all(commits.filter((commit) => !this.#published.has(commit)).map(push));
  }

  async fetch(commit: string): Promise<void> {
    await this.transport.fetch(this.run, [commit]);
    this.#published.add(commit);
  }

  /** The commit at one of the remote's refs, fetched. Null if there is no such ref. */
  async fetchRef(ref: string): Promise<string | null> {
    const commit = (await this.transport.remote.list(ref)).get(ref) ?? null;
    if (commit) await this.fetch(commit);
    return commit;
  }

  /** Deletes the refs whose commits the run's branch holds, but for those of the jobs in `inUse`. */
  async tidy({ base, tip }: RunState, inUse: (job: string) => boolean): Promise<void> {
    const { remote } = this.transport;
    const refs = await remote.list(refsOfRun(this.run.name));
    const merged = new Set(await remote.heldBy(tip, base, [...refs.values()]));
    const spent = [...refs].filter(
      ([ref, commit]) => merged.has(commit) && !inUse(ref.slice(ref.lastIndexOf("/") + 1)),
    );
    await remote.push(spent.map(([ref, commit]) => ({ ref, commit: null, expect: commit })));
  }

  /** Waits out a remote that refuses, or cannot be reached. */
  patiently<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const { transport, warn } = this;
    const onTrouble = (error: unknown): void => warn(transport.unusable(error, "Squad keeps trying.").message);
    return keepTrying(call, { signal, onTrouble });
  }

  async #catchUp(branch: string, commit: string): Promise<void> {
    const { branches } = this;
    const tip = await branches.tipOf(branch);
    if (tip === commit || (await this.transport.remote.missing([commit])).length > 0) return;
    if (tip !== null && (await branches.isAncestor(commit, tip))) return;
    if (tip !== null && !(await branches.isAncestor(tip, commit))) {
      const kept = `${branch}--was-${tip.slice(0, 8)}`;
      await branches.move(kept, await branches.tipOf(kept), tip);
      this.warn(`The run went on elsewhere without this clone's ${branch}. That is kept as ${kept}.`);
    }
    await branches.move(branch, tip, commit);
  }
}
