import { hostname } from "node:os";
import { join } from "node:path";
import { messageOf } from "@squad/errors";
import { createMasker } from "@squad/mask";
import type { Assignment, Worker, WorkResult } from "@squad/run";
import { type AgentWorktree, performAttempt, type Workspace } from "@squad/run/internal";
import { readDecisions } from "../decisions.ts";
import type { Answer, AttemptJob, Delivery } from "../jobs/messages.ts";
import type { WorkerQueue } from "../jobs/worker-queue.ts";
import { keepTrying, pause } from "../keep-trying.ts";
import { besides, refOfJob, type Transport } from "../transport.ts";
import { notesForRun } from "./notes.ts";
import type { ServedJob, ServeOptions } from "./options.ts";
import { Reporter } from "./reporter.ts";
import type { Workspaces } from "./workspaces.ts";

export interface JobTools {
  options: ServeOptions;
  queue: WorkerQueue;
  transport: Transport;
  workspaces: Workspaces;
  /** Aborted when the worker is to end. */
  ending: AbortSignal;
}

/** One job: fetches its commits, makes the attempt, pushes the work and answers. */
export class JobRun {
  private readonly ref: string;
  readonly #stem: string;
  readonly #reporter: Reporter;
  #isPushed = false;
  /** Set while the agent works. */
  #worktree: AgentWorktree | undefined;
  #pushing = Promise.resolve();

  constructor(
    private readonly id: string,
    private readonly job: AttemptJob,
    private readonly tools: JobTools,
    /** Interrupts the agent. */
    private readonly signal: AbortSignal,
  ) {
    const { key } = job.request.task;
    this.ref = refOfJob(job.run.name, key, id);
    this.#stem = join(tools.workspaces.folderOf(job.run.name), key);
    this.#reporter = new Reporter(`${this.#stem}.log`, (reports) => tools.queue.report(id, reports));
  }

  async perform(): Promise<ServedJob> {
    const { queue, ending } = this.tools;
    const { run, request } = this.job;
    const answer = await this.#attempt().catch((error: unknown) => this.#fault(error));
    await this.#reporter.end();
    const counts = await keepTrying(() => queue.answer(this.id, answer), { signal: ending }).catch(() => false);
    const isDelivered = answer.type === "result" && answer.result.outcome.kind === "delivered";
    const outcome = !counts ? "late" : isDelivered ? "delivered" : "unfinished";
    return {
      run: run.name,
      task: request.task.id,
      agent: request.agent,
      outcome,
      ref: this.#isPushed ? this.ref : null,
    };
  }

  async #attempt(): Promise<Delivery> {
    const { options, transport, workspaces } = this.tools;
    const { run, request, start, rivals, timeout, hasBox } = this.job;
    const { signal } = this;
    const fetch = (): Promise<void> => transport.fetch(run, [...request.onto, ...(start ? [start] : [])]);
    await this.#patiently(fetch, "The task was not begun.");
    const branch = workspaces.branchOf(this.ref);
    if (start) await workspaces.branches.move(branch, null, start);
    const workspace = await workspaces.of(run.name);
    const worker: Worker = { work: (assignment) => this.#work(assignment, workspace.agent(request.agent)) };
    let mayStray = false;
    // The run's machine signs what lands.
    const deliver: Workspace["deliver"] = async (_, commit) => commit;
    const ownBox = hasBox ? options.ownBoxOf(request.task) : undefined;
    const result = await performAttempt(
      { ...request, task: { ...request.task, branch } },
      {
        workspace: { ...workspace, deliver },
        worker,
        declares: options.declares,
        ownBox,
        stem: this.#stem,
        timeout: timeout ?? undefined,
      },
      {
        signal,
        rivals() {
          mayStray = true;
          return rivals;
        },
        onActivity: (activity) => this.#reporter.add({ type: "activity", activity }),
        onSession: (session) => this.#reporter.add({ type: "session", session }),
        onLine: () => {},
      },
    );
    const { work } = result;
    if (work) await this.#patiently(() => this.#push(work.commit), `The work is on the branch ${branch}.`);
    const setAside = result.notes.length > 0 ? await workspaces.setAsideFrom(branch) : [];
    for (const commit of setAside) {
      const push = (): Promise<void> => workspaces.push(besides(this.ref, commit), commit);
      await this.#patiently(push, `It is on the branch ${besides(branch, commit)}.`);
    }
    // The run gives what was set aside the names that it would have there.
    const notes = notesForRun(result, this.#stem).map((note) =>
      note.replaceAll(`${branch}--`, `${request.task.branch}--`),
    );
    return { type: "result", result: { ...result, notes }, mayStray, setAside, decisions: readDecisions(this.#stem) };
  }

  /** Whatever the branch holds is pushed, so that the next attempt can go on from it. */
  async #fault(error: unknown): Promise<Answer> {
    const { workspaces, options } = this.tools;
    try {
      const tip = await workspaces.branches.tipOf(workspaces.branchOf(this.ref));
      if (tip) await workspaces.pushLeft(this.ref, tip);
      this.#isPushed ||= tip !== null;
    } catch {
      // The branch stays until it is pushed.
    }
    const message = createMasker({ environment: process.env }).mask(messageOf(error));
    options.onWarning?.(message);
    return { type: "fault", message: `On ${hostname()}: ${message}` };
  }

  /** Does nothing unless the agent is at work. A push that fails is made up for by the next. */
  pushSoFar(): Promise<void> {
    const { options, transport } = this.tools;
    this.#pushing = this.#pushing
      .then(async () => {
        const commit = await this.#worktree?.snapshot();
        if (!commit) return;
        await this.#push(commit);
        this.#reporter.add({ type: "pushed", commit });
      })
      .catch((error: unknown) =>
        options.onWarning?.(transport.unusable(error, "The work so far is only on this machine.").message),
      );
    return this.#pushing;
  }

  async #work(assignment: Assignment, worktree: AgentWorktree): Promise<WorkResult> {
    const { pushEvery } = this.job;
    const done = new AbortController();
    const keepPushing = async (): Promise<void> => {
      for (await pause(pushEvery, done.signal); !done.signal.aborted; await pause(pushEvery, done.signal))
        await this.pushSoFar();
    };
    this.#worktree = worktree;
    void keepPushing();
    try {
      return await this.tools.options.worker.work(assignment);
    } finally {
      done.abort();
      this.#worktree = undefined;
      // No snapshot may reach the remote after the finished work.
      await this.#pushing;
    }
  }

  /** Waits out a remote that refuses. `otherwise` is for when an interrupt ends the wait. */
  async #patiently(call: () => Promise<void>, otherwise: string): Promise<void> {
    const { transport, options } = this.tools;
    const onTrouble = (error: unknown): void => {
      const { message } = transport.unusable(error, "Squad keeps trying.");
      options.onWarning?.(message);
      this.#reporter.add({ type: "activity", activity: { kind: "retry", text: message } });
    };
    await keepTrying(call, { signal: this.signal, onTrouble }).catch((error: unknown) => {
      throw transport.unusable(error, otherwise);
    });
  }

  async #push(commit: string): Promise<void> {
    await this.tools.workspaces.push(this.ref, commit);
    this.#isPushed = true;
  }
}
