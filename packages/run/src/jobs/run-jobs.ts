import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@squad/errors";
import type { Repository } from "@squad/git";
import type { JobControl } from "../driver.ts";
import { ancestorsOf } from "../loop/graph.ts";
import type { AttemptResult, Job, JobResult, ReviewResult, StackResult } from "../loop/jobs.ts";
import { setbacks } from "../loop/setbacks.ts";
import type { Setback, TaskWork } from "../state/events.ts";
import { branchOfTask, type QueueBatch, type RunState, type TaskProgress, taskOf } from "../state/state.ts";
import type { Worker } from "../worker.ts";
import { type MergedFiles, type QueueWorktree, readDiff, type TaskPlace, type Workspace } from "../workspace/index.ts";
import { ActivityReporter } from "./activity.ts";
import type { AttemptRequest, AttemptWatch } from "./attempt.ts";
import { mergeMessage } from "./commit-message.ts";
import { type TaskBrief, writePrompt, writeReviewPrompt } from "./prompt.ts";
import { performReview } from "./review.ts";
import { rivalsOf } from "./scope.ts";
import { TaskLog } from "./task-log.ts";

const RETIRE_AFTER_MS = 1000;
/** How long the queue leaves git to agents that are between two tasks. */
const GIVE_WAY_MS = 400;

export interface RunJobsOptions {
  repository: Repository;
  workspace: Workspace;
  queue: QueueWorktree;
  /** For logs, prompts and copies. */
  runFolder: string;
  /** Makes one attempt, on this machine or another. The commit that it gives must be in `repository`. */
  attempt(request: AttemptRequest, watch: AttemptWatch): Promise<AttemptResult>;
  reviewer: Worker | undefined;
  verify: string | undefined;
  timeout: number | undefined;
  strictScope: boolean;
  brief(task: string, agent: string): Promise<TaskBrief>;
  /** Marks the task as done in the files of its merge. */
  complete(task: TaskPlace, files: MergedFiles): Promise<void>;
  /** Awaited after each move of the run's branch. */
  onLanded?: ((tip: string) => Promise<void>) | undefined;
  onLine?: ((task: string, agent: string, line: string) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/** Does the jobs of a run with git, commands and workers. */
export class RunJobs {
  /** Branches of merged tasks that are being deleted, which need not hold up the queue. */
  readonly #retiring = new Map<string, Promise<void>>();
  /** Those of them that still wait, with the newest merge. */
  #toRetire: { tasks: TaskPlace[]; merge: string; done: Promise<void> } | null = null;
  /** The tasks whose work is being saved. */
  readonly #saving = new Set<string>();
  readonly #ending = new AbortController();

  constructor(private readonly options: RunJobsOptions) {}

  readonly perform = async (job: Job, control: JobControl): Promise<JobResult> => {
    try {
      return await this.#perform(job, control);
    } catch (error) {
      return { kind: "fault", message: new TaskLog([]).clean(messageOf(error)) };
    }
  };

  async settle(): Promise<void> {
    this.#ending.abort();
    await Promise.all(this.#retiring.values());
  }

  /** Adds a line to a task's log. */
  note(run: RunState, task: TaskProgress, text: string): void {
    this.#logOf(run, [task]).heading(text);
  }

  async #perform(job: Job, control: JobControl): Promise<JobResult> {
    const run = control.current();
    const tasks = (ids: string[]): TaskProgress[] => ids.map((id) => taskOf(run, id) as TaskProgress);
    if (job.kind === "attempt" || job.kind === "review") {
      const task = taskOf(run, job.task) as TaskProgress;
      return job.kind === "attempt"
        ? { kind: "attempt", ...(await this.#attempt(run, task, job.agent, control)) }
        : { kind: "review", ...(await this.#review(run, task, job.reviewer, control)) };
    }
    if (job.kind === "check-base") {
      const suspects = tasks(run.suspects?.units.flat() ?? []);
      return { kind: "check-base", failure: await this.#verify(run, run.tip, suspects, control.signal) };
    }
    const { units, commits } = run.batch as QueueBatch;
    const members = tasks(units.flat());
    if (job.kind === "stack") {
      const until = Date.now() + GIVE_WAY_MS;
      while (this.#hasAgentBetweenTasks(control.current()) && Date.now() < until) await sleep(20);
      return { kind: "stack", ...(await this.#stack(run, members)) };
    }
    const top = commits.at(-1) as string;
    if (job.kind === "verify")
      return { kind: "verify", failure: await this.#verify(run, top, members, control.signal) };
    await this.options.queue.land(run.tip, top);
    await this.options.onLanded?.(top);
    this.#retire(run, members, top);
    return { kind: "land" };
  }

  #hasAgentBetweenTasks({ tasks }: RunState): boolean {
    return tasks.some(({ preparing, state }) => preparing || (state === "waiting" && this.#saving.size > 0));
  }

  async #attempt(run: RunState, task: TaskProgress, agent: string, control: JobControl): Promise<AttemptResult> {
    const { attempt, brief, strictScope, onLine } = this.options;
    const { id, title, key, files, session, holdsWork } = task;
    await this.#retiring.get(id);
    const bases = ancestorsOf(run, task);
    const request: AttemptRequest = {
      task: { id, title, key, files, branch: branchOfTask(run, task) },
      ...{ agent, session, holdsWork, strictScope, attempt: task.attempt, verifies: run.rules.verifies },
      prompt: writePrompt(task, await brief(id, agent), run.rules),
      onto: [run.tip, ...bases.flatMap((base) => base.work?.commit ?? [])],
      under: task.under,
      isFinished: task.isFinished,
    };
    const activity = new ActivityReporter((now) => control.report({ type: "activity", task: id, activity: now }));
    try {
      return await attempt(request, {
        signal: control.signal,
        rivals: () => rivalsOf(control.current(), taskOf(control.current(), id) as TaskProgress),
        onActivity: activity.onActivity,
        onSession: (named) => control.report({ type: "session", task: id, session: named }),
        onWorked: () => this.#saving.add(id),
        onLine(line): void {
          activity.onLine(line);
          onLine?.(id, agent, line);
        },
      });
    } finally {
      this.#saving.delete(id);
      activity.end();
    }
  }

  async #review(
    run: RunState,
    task: TaskProgress,
    agent: string,
    { signal, report }: JobControl,
  ): Promise<ReviewResult> {
    const { repository, workspace, reviewer, timeout, brief } = this.options;
    const { base, commit } = task.work as TaskWork;
    const log = this.#logOf(run, [task]);
    const prompt = writeReviewPrompt(task, await brief(task.id, agent), await readDiff(repository, base, commit));
    const promptFile = `${this.#placeOf(run, task).stem}.review.md`;
    const activity = new ActivityReporter((now) => report({ type: "activity", task: task.id, activity: now }));
    const call = { task: task.id, agent, attempt: task.attempt, prompt, promptFile, signal, log, timeout };
    return workspace
      .withScratch(
        commit,
        ({ folder, environment }) =>
          performReview(
            reviewer as Worker,
            { ...call, folder, environment, onActivity: activity.onActivity },
            run.rules.retries + 1,
          ),
        { signal, onStep: (step) => log.heading(`${step}, for the review`), onOutput: log.write },
      )
      .finally(() => activity.end());
  }

  /** Deletes merged tasks' branches, if `merge` holds all of each. Just after a merge, the agents need git more. */
  #retire(run: RunState, tasks: TaskProgress[], merge: string): void {
    this.#toRetire ??= { tasks: [], merge, done: this.#retireLater() };
    this.#toRetire.merge = merge;
    for (const task of tasks) {
      this.#toRetire.tasks.push(this.#placeOf(run, task));
      this.#retiring.set(task.id, this.#toRetire.done);
    }
  }

  async #retireLater(): Promise<void> {
    const { workspace, onWarning } = this.options;
    await sleep(RETIRE_AFTER_MS, null, { signal: this.#ending.signal }).catch(() => {});
    const due = this.#toRetire;
    this.#toRetire = null;
    if (due) await workspace.retire(due.tasks, due.merge).catch((error) => onWarning?.(messageOf(error)));
  }

  #stack(run: RunState, tasks: TaskProgress[]): Promise<StackResult> {
    const { queue, complete } = this.options;
    const entries = tasks.map((task) => ({
      task: task.id,
      commit: (task.work as TaskWork).commit,
      under: task.under,
      message: mergeMessage(run, task),
      edit: (files: MergedFiles) => complete(this.#placeOf(run, task), files),
    }));
    return queue.stack(run.tip, entries);
  }

  /** With the tip as `commit`, it checks the base. A command that picks its checks by the ids runs the same ones. */
  async #verify(run: RunState, commit: string, tasks: TaskProgress[], signal: AbortSignal): Promise<Setback | null> {
    const { queue, verify } = this.options;
    const isBase = commit === run.tip;
    const log = this.#logOf(run, tasks);
    const others = tasks.length > 1 ? ` of ${tasks.length} tasks` : "";
    const onStep = (step: string): void =>
      log.heading(`${step}, ${isBase ? "without this task's work" : `on the merged result${others}`}`);
    const what = { tip: run.tip, commit, tasks: tasks.map(({ id }) => id), command: verify as string };
    const failure = await queue.verify(what, { signal, onStep, onOutput: log.write });
    const output = log.tail();
    return failure && setbacks.verify(failure.step, failure.cause, output);
  }

  #placeOf(run: RunState, task: TaskProgress): TaskPlace {
    const { id, files, key } = task;
    return { id, files, branch: branchOfTask(run, task), stem: join(this.options.runFolder, key) };
  }

  #logOf(run: RunState, tasks: TaskProgress[]): TaskLog {
    return new TaskLog(tasks.map((task) => `${this.#placeOf(run, task).stem}.log`));
  }
}
