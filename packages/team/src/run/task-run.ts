import { writeFileSync } from "node:fs";
import type { Worker } from "@squad/run";
import { readProjectText } from "../files/project-files.ts";
import type { MergeQueue } from "./merge-queue.ts";
import { writePrompt } from "./prompt.ts";
import { subjectOf } from "./run-branch.ts";
import { messageOf, projectPathOf, type RunContext, supervise } from "./run-context.ts";
import type { RunTask, TaskOutcome, TaskStage } from "./run-options.ts";
import { checkScope } from "./scope.ts";
import { lastWords, type Setback, setbacks, someOf } from "./setback.ts";
import { runShell } from "./shell.ts";
import { TaskLog } from "./task-log.ts";
import { TaskWorktree } from "./task-worktree.ts";

export const STOPPED = "The run was stopped.";
// Only the run's own merges label a conflict with a whole commit id.
const CONFLICT_MARKER = "^>{7,} [0-9a-f]{40}";

export interface Crew {
  worker: Worker;
  queue: MergeQueue;
  /** The branches that there were when the run began. */
  earlierBranches: ReadonlySet<string>;
  /** Each after those it waits for. */
  unmerged(): RunTask[];
}

type Ending = Pick<TaskOutcome, "status" | "reason" | "commit" | "drift">;

/** One claimed task, from its worktree to its merge or its last setback. */
export class TaskRun {
  readonly #place: TaskWorktree;
  readonly #log: TaskLog;
  #attempt = 1;
  #drift: string[] = [];
  #leftBySetup: string[] = [];

  constructor(
    private readonly run: RunContext,
    private readonly crew: Crew,
    private readonly task: RunTask,
    private readonly agent: string,
  ) {
    this.#place = new TaskWorktree(run, task.id);
    const onLine = (line: string): void => run.options.onEvent?.({ type: "output", task: task.id, agent, line });
    this.#log = new TaskLog(run.record.fileOf(task.id, "log"), onLine);
  }

  /** Never rejects: whatever goes wrong fails this task only. */
  async carryOut(): Promise<Ending> {
    let ending: Ending;
    try {
      ending = { status: "merged", reason: null, commit: await this.#tryUntilMerged(), drift: this.#drift };
    } catch (error) {
      const reason = this.run.options.signal?.aborted ? STOPPED : messageOf(error);
      ending = { status: "failed", reason, commit: null, drift: this.#drift };
    }
    this.#log.heading(ending.reason ?? `merged as ${ending.commit}`);
    return ending;
  }

  async #tryUntilMerged(): Promise<string> {
    const { run, task, agent } = this;
    const { record, ledger, options } = run;
    const continues = this.crew.earlierBranches.has(this.#place.branch);
    await this.#prepare(continues);
    if (!continues) record.note(task.id, { delivered: false, setback: null });
    for (; ; this.#attempt++) {
      const revisits = continues || this.#attempt > 1;
      const failure = record.noteOn(task.id).delivered ? null : await this.#work(revisits);
      const { commit, problem, conflicts } = await this.#place.save(
        `${subjectOf(task.title)}\n\nTask ${task.id}, by ${agent}`,
      );
      options.signal?.throwIfAborted();
      const mayHoldMarkers = revisits || conflicts.length > 0;
      const outcome = failure ?? (problem ? setbacks.unsaved(problem) : await this.#deliver(commit, mayHoldMarkers));
      if (typeof outcome === "string") return outcome;
      options.signal?.throwIfAborted();
      record.note(task.id, { delivered: false, setback: outcome });
      await ledger.markStuck(agent);
      if (this.#attempt > (options.retries ?? 1)) throw new Error(outcome.reason);
      this.#log.heading(`sent back: ${outcome.reason}`);
      this.#announce("sent-back", outcome.reason);
    }
  }

  async #prepare(continues: boolean): Promise<void> {
    const { run } = this;
    const { worktree } = this.#place;
    const { setup, onWarning } = run.options;
    this.#announce("preparing");
    await this.#place.open(this.crew.queue.tip, continues);
    await run.ledger.enterWorkspace(this.agent, worktree.folder);
    if (!setup) return;
    this.#log.heading("setup");
    const where = { folder: worktree.folder, environment: worktree.environment(), onOutput: this.#log.write };
    const cause = await supervise(run, (signal) => runShell(setup, { ...where, signal }));
    if (cause) throw new Error(`The setup command ${cause}${lastWords(this.#log.tail())}`);
    this.#leftBySetup = await worktree.uncommitted();
    if (this.#leftBySetup.length === 0) return;
    onWarning?.(
      `The setup command changes files that git does not ignore, so they are committed: ${someOf(this.#leftBySetup)}`,
    );
    if (continues) await this.#place.save(`Set up for ${this.task.id}`);
  }

  async #work(continues: boolean): Promise<Setback | null> {
    const { run, task, agent } = this;
    const { record, options, places } = run;
    const { worktree } = this.#place;
    const conflicts = continues ? await this.#place.catchUp(this.crew.queue.tip) : [];
    const specText = task.spec === null ? null : readProjectText(places.repository.folder, task.spec);
    const { setback } = record.noteOn(task.id);
    const prompt = writePrompt({ task, specText, verify: options.verify, continues, setback, conflicts });
    const promptFile = record.fileOf(task.id, "prompt.md");
    writeFileSync(promptFile, prompt);
    const variables = { SQUAD_PROMPT_FILE: promptFile, SQUAD_TASK_ID: task.id, SQUAD_AGENT: agent };
    const where = { folder: worktree.folder, environment: { ...worktree.environment(), ...variables } };
    const assignment = { task: task.id, agent, ...where, prompt, promptFile, attempt: this.#attempt };
    this.#log.heading(`attempt ${this.#attempt}, by ${agent}`);
    this.#announce("working");
    this.#place.handOver(task.files);
    const cause = await supervise(run, async (signal) =>
      this.crew.worker.work({ ...assignment, signal, onOutput: this.#log.write }),
    );
    if (cause) return setbacks.worker(cause, this.#log.tail());
    record.note(task.id, { delivered: true });
    return null;
  }

  /** Gives the merge commit, or why there is none. */
  async #deliver(commit: string, mayHoldMarkers: boolean): Promise<string | Setback> {
    const { run, task, agent, crew } = this;
    const { tip } = crew.queue;
    const inProject = (paths: string[]): string[] => paths.map((path) => projectPathOf(run, path));
    const [changes, submodules] = await Promise.all([
      run.branches.changesSince(tip, commit),
      this.#place.editedSubmodules(task.files),
    ]);
    if (submodules.length > 0) return setbacks.submodule(inProject(submodules));
    const changed = inProject(changes.map(({ path }) => path));
    const scope = checkScope(task, changed, crew.unmerged(), run.options.strictScope ?? false);
    await this.#noteDrift([...scope.refused.map(({ file }) => file), ...scope.drift]);
    const bySetup = new Set(inProject(this.#leftBySetup));
    const isOnlySetup = (file: string): boolean => bySetup.has(file) && scope.drift.includes(file);
    if (task.files.length > 0 && changed.every(isOnlySetup)) return setbacks.noChange();
    if (scope.refused.length > 0) return setbacks.scope(scope, tip);
    const nested = this.#place.repositoriesAmong(changes);
    if (nested.length > 0) return setbacks.nestedRepository(inProject(nested));
    const marked = mayHoldMarkers ? await run.branches.changesSince(tip, commit, CONFLICT_MARKER) : [];
    if (marked.length > 0) return setbacks.markers(inProject(marked.map(({ path }) => path)));
    this.#announce("queued");
    return crew.queue.merge({ task, agent, commit, log: this.#log, onVerify: () => this.#announce("verifying") });
  }

  async #noteDrift(files: string[]): Promise<void> {
    const known = new Set(this.#drift);
    const fresh = files.filter((file) => !known.has(file));
    this.#drift = files;
    if (fresh.length === 0) return;
    await this.run.ledger.record({ type: "drift", agent: this.agent, task: this.task.id, data: { files: fresh } });
  }

  #announce(stage: TaskStage, reason?: string): void {
    const { task, agent } = this;
    const event = { task: task.id, title: task.title, agent, stage, attempt: this.#attempt };
    this.run.options.onEvent?.({ type: "stage", ...event, ...(reason && { reason }) });
  }
}
