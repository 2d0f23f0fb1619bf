import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Branches } from "@squad/git";
import { listBranchRefs } from "@squad/git/internal";
import { openWorkspace, type Workspace } from "@squad/run/internal";
import { besides, type Transport } from "../transport.ts";
import type { ServeOptions } from "./options.ts";

const REFS = "refs/squad/";
const RETIRED_TOGETHER = 20;

/** A worker's worktrees, one set for each run, and the local branch that each job has until its work is pushed. */
export class Workspaces {
  readonly #open = new Map<string, Promise<Workspace>>();
  /** By branch, the commit that was last pushed. */
  readonly #pushed = new Map<string, string>();
  readonly #released: string[] = [];
  readonly #folder: string;
  readonly #branchFolder: string;

  constructor(
    private readonly options: ServeOptions,
    readonly branches: Branches,
    private readonly transport: Transport,
    /** Keeps the workers of one clone apart. */
    id: string,
  ) {
    this.#folder = join(options.folder, id);
    this.#branchFolder = `squad-worker/${id}`;
  }

  folderOf(run: string): string {
    return join(this.#folder, run);
  }

  branchOf(ref: string): string {
    return `${this.#branchFolder}/${ref.slice(REFS.length)}`;
  }

  of(run: string): Promise<Workspace> {
    const { repository, worktreesFolder, install, installInputs, setup, onWarning } = this.options;
    const runFolder = this.folderOf(run);
    mkdirSync(runFolder, { recursive: true });
    const settings = { repository, run, runFolder, worktreesFolder, install, installInputs, setup, onWarning };
    const workspace = this.#open.get(run) ?? openWorkspace(settings);
    this.#open.set(run, workspace);
    return workspace;
  }

  async push(ref: string, commit: string): Promise<void> {
    await this.transport.push({ ref, commit, force: true });
    this.#pushed.set(this.branchOf(ref), commit);
  }

  /**
   * For a job that did not end as it should. Its worktree may be lost, and then the work so far that was pushed has more
   * than its branch. So that stays, or gets a ref of its own.
   */
  async pushLeft(ref: string, tip: string): Promise<void> {
    const { remote } = this.transport;
    const earlier = (await remote.list(ref)).get(ref);
    if (earlier) {
      await remote.fetch([ref]);
      if (await this.branches.isAncestor(tip, earlier)) return;
      if (!(await this.branches.isAncestor(earlier, tip)))
        await this.transport.push({ ref: besides(ref, earlier), commit: earlier });
    }
    await this.push(ref, tip);
  }

  /** The commits that a job's agent reset away or stashed. */
  async setAsideFrom(branch: string): Promise<string[]> {
    const refs = await listBranchRefs(this.branches.repository);
    return refs
      .filter(({ ref, commit }) => ref === `refs/heads/${besides(branch, commit)}`)
      .map(({ commit }) => commit);
  }

  /** Saves and pushes what a killed process of this worker left. */
  async recover(): Promise<void> {
    for (const run of existsSync(this.#folder) ? readdirSync(this.#folder) : []) {
      await (await this.of(run)).recover();
      await this.close(run);
    }
  }

  async close(run: string): Promise<void> {
    const workspace = this.#open.get(run);
    this.#open.delete(run);
    await (await workspace)?.close();
    await this.#retire(await this.branches.list(`${this.#branchFolder}/${run}`));
  }

  async closeAll(): Promise<void> {
    for (const run of [...this.#open.keys()]) await this.close(run);
  }

  /** For a branch that its agent's worktree has left. They are deleted a few at a time. */
  async release(branch: string): Promise<void> {
    this.#released.push(branch);
    if (this.#released.length >= RETIRED_TOGETHER) await this.#retire(this.#released.splice(0));
  }

  /** Deletes jobs' branches once the remote has all of each. */
  async #retire(names: readonly string[]): Promise<void> {
    const tips = new Map((await listBranchRefs(this.branches.repository)).map(({ ref, commit }) => [ref, commit]));
    const safe: string[] = [];
    for (const branch of names) {
      const tip = tips.get(`refs/heads/${branch}`);
      if (!tip) continue;
      try {
        if (tip !== this.#pushed.get(branch))
          await this.pushLeft(REFS + branch.slice(this.#branchFolder.length + 1), tip);
        this.#pushed.delete(branch);
        safe.push(branch);
      } catch (error) {
        const fix = `The work stays on the branch ${branch}, and is pushed when this worker next starts.`;
        this.options.onWarning?.(this.transport.unusable(error, fix).message);
      }
    }
    // Git leaves one that a kept worktree has checked out, and deletes the others.
    if (safe.length > 0)
      await this.branches.withWorktreeList(["branch", "--quiet", "-D", "--", ...safe]).catch(() => {});
  }
}
