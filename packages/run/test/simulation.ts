import { conclude } from "../src/loop/conclude.ts";
import { type Job, type JobResult, wantedJobs } from "../src/loop/jobs.ts";
import { nextSteps } from "../src/loop/next-steps.ts";
import { setbacks } from "../src/loop/setbacks.ts";
import type { RunLogEvent, RunRules, RunStep, TaskDefinition } from "../src/state/events.ts";
import { reduceRun } from "../src/state/reduce.ts";
import { emptyRun, type TaskProgress, taskOf } from "../src/state/state.ts";

/** One attempt's work. A commit is a set of these, and a task's later piece replaces its earlier ones. */
export interface Piece {
  task: string;
  number: number;
  isBroken: boolean;
  /** A test that fails until this task is in the tree too. */
  needs?: string;
}

export type Deed = Partial<Omit<Piece, "task" | "number">> & { seconds?: number; outcome?: object; usage?: object };

export interface World {
  tasks: (Partial<TaskDefinition> & { id: string })[];
  agents?: (string | { name: string; program: string })[];
  rules?: Partial<RunRules>;
  work?(task: TaskProgress): Deed;
  review?(task: TaskProgress): object;
  conflicts?(task: string, tree: ReadonlyMap<string, Piece>): boolean;
  /** Whether a conflict is one with no files: the work under the task is gone. */
  undermines?(): boolean;
  faults?(job: Job): boolean;
  baseIsRed?: boolean;
  verifySeconds?: number;
  /** A verify of more tasks than this times out. */
  mostVerifiedInTime?: number;
}

const overlap = (mine: readonly string[], theirs: readonly string[]) => mine.some((file) => theirs.includes(file));

/** A run with no git and no clock. It does what the driver does, one job at a time. */
export class Simulation {
  run = emptyRun("test");
  now = 0;
  readonly log: RunLogEvent[] = [];
  readonly commits = new Map<string, Set<Piece>>([["base", new Set()]]);
  /** Each task's branch. */
  readonly branches = new Map<string, string>();
  readonly pieces: Piece[] = [];
  /** The commits that the run's branch has been at. */
  readonly tips = ["base"];
  readonly passed = new Set<string>();
  /** The tasks of each verify. The base has none. */
  readonly verified: string[][] = [];
  /** The delivery that each merge commit took in. */
  readonly mergeOf = new Map<string, { task: string; delivery: number; parent: string }>();
  readonly #running = new Map<string, { job: Job; endsAt: number; finish(): JobResult }>();

  constructor(readonly world: World) {
    const blank = {
      files: [],
      dependsOn: [],
      group: null,
      priority: 2,
      preferredAgent: null,
      routed: false,
      hold: null,
    };
    const tasks = world.tasks.map((task) => ({ ...blank, title: task.id, key: task.id, ...task }));
    this.append([{ type: "planned", tasks, removed: [] }]);
    this.resume();
  }

  get tip() {
    return this.tips.at(-1) as string;
  }

  task(id: string) {
    return taskOf(this.run, id) as TaskProgress;
  }

  states() {
    return Object.fromEntries(this.run.tasks.map(({ id, state }) => [id, state]));
  }

  /** The tasks of all attempts, in order. */
  starts() {
    return this.log.flatMap((event) => (event.type === "attempt-started" ? event.task : []));
  }

  treeOf(commit: string) {
    const pieces = [...(this.commits.get(commit) as Set<Piece>)].sort((a, b) => a.number - b.number);
    return new Map(pieces.map((piece) => [piece.task, piece]));
  }

  append(steps: RunStep[]) {
    const events = steps.map((step, index) => ({ ...step, seq: this.log.length + index + 1, at: this.now }));
    this.log.push(...events);
    this.run = reduceRun(this.run, events);
  }

  ask(request: object) {
    this.append([{ type: "requested", request, forResume: this.run.endedAt !== null } as RunStep]);
  }

  resume() {
    const rules = {
      retries: 1,
      batch: null,
      ahead: 0,
      verifies: true,
      review: null,
      wait: 0,
      budget: null,
      ...this.world.rules,
    };
    const agents = (this.world.agents ?? ["a", "b"]).map((name) =>
      typeof name === "string" ? { name, program: "" } : name,
    );
    const facts = { version: 1, targets: [], branch: "squad/test", base: "base", remembered: {} };
    this.append([{ type: "started", ...facts, tip: this.tip, rules, agents }]);
    return this;
  }

  /** With `midway`, the jobs have done their work, and their results are lost. */
  kill(midway: boolean) {
    for (const { finish } of midway ? this.#running.values() : []) finish();
    this.#running.clear();
    const tasks = [];
    for (let commit = this.tip; commit !== this.run.tip; commit = this.mergeOf.get(commit)?.parent as string)
      tasks.unshift({ task: this.mergeOf.get(commit)?.task as string, commit, agent: null });
    if (tasks.length > 0) this.append([{ type: "merged", tip: this.tip, tasks }]);
    this.append([{ type: "ended", interrupted: true }]);
  }

  /** Takes all steps that are due, and lets the next job end. False once the run has ended. */
  step() {
    for (let count = 0; ; count++) {
      if (count > 10_000) throw new Error("The loop does not settle.");
      const steps = nextSteps(this.run, { now: this.now, overlap });
      if (steps.length === 0) break;
      this.append(steps);
    }
    if (this.run.endedAt !== null) return false;
    const wanted = new Map(wantedJobs(this.run).map((job) => [job.key, job]));
    for (const key of this.#running.keys()) if (!wanted.has(key)) this.#running.delete(key);
    for (const job of wanted.values()) if (!this.#running.has(job.key)) this.#running.set(job.key, this.#start(job));
    const isInterrupted = ({ key }: Job) => (wanted.get(key) as { interrupted?: boolean }).interrupted;
    const timeOf = ({ job, endsAt }: { job: Job; endsAt: number }) => (isInterrupted(job) ? this.now : endsAt);
    const [next] = [...this.#running.values()].sort((a, b) => timeOf(a) - timeOf(b));
    this.now = next ? timeOf(next) : this.now + 30_000;
    if (!next) return true;
    this.#running.delete(next.job.key);
    const result: JobResult = this.world.faults?.(next.job) ? { kind: "fault", message: "git failed" } : next.finish();
    if (result.kind === "attempt" && isInterrupted(next.job)) result.outcome = { kind: "interrupted" };
    this.append(conclude(this.run, next.job, result, this.now));
    return true;
  }

  until(condition: () => boolean = () => false) {
    for (let count = 0; !condition() && this.step(); count++) if (count > 100_000) throw new Error("It does not end.");
    return this;
  }

  #commit(...parts: Iterable<Piece>[]) {
    const id = `c${this.commits.size}`;
    this.commits.set(id, new Set(parts.flatMap((part) => [...part])));
    return id;
  }

  #contents(commit: string | undefined) {
    return this.commits.get(commit ?? "base") as Set<Piece>;
  }

  #start(job: Job) {
    const { run, world } = this;
    const after = (seconds: number, finish: () => object) => ({
      job,
      endsAt: this.now + seconds * 1000,
      finish: () => ({ kind: job.kind, ...finish() }) as JobResult,
    });
    if (job.kind === "attempt") return this.#attempt(this.task(job.task), after);
    if (job.kind === "review")
      return after(1, () => ({ verdict: world.review?.(this.task(job.task)) ?? { kind: "approved" }, usage: null }));
    const top = run.batch?.commits.at(-1) as string;
    if (job.kind === "stack") return after(0, () => this.#stack(run.batch?.units.flat() ?? []));
    if (job.kind === "land") return after(0, () => this.tips.push(top) && {});
    const [commit, tasks] = job.kind === "verify" ? [top, run.batch?.units.flat() ?? []] : [run.tip, []];
    return after(world.verifySeconds ?? 4, () => {
      const tree = this.treeOf(commit);
      const fails =
        world.baseIsRed ||
        tasks.length > (world.mostVerifiedInTime ?? tasks.length) ||
        [...tree.values()].some(({ isBroken, needs }) => isBroken || (needs && !tree.has(needs)));
      this.verified.push(tasks);
      if (!fails) this.passed.add(commit);
      return { failure: fails ? setbacks.verify("verify", "exited with status 1.", "") : null };
    });
  }

  #attempt<Running>(task: TaskProgress, after: (seconds: number, finish: () => object) => Running) {
    const { seconds = 3, outcome, usage = null, ...quality } = this.world.work?.(task) ?? {};
    this.append([{ type: "activity", task: task.id, activity: null }]);
    const bases = task.builtOn.map((id) => this.task(id)).filter(({ state }) => state !== "merged");
    const base = this.#commit(this.#contents(this.run.tip), ...bases.map(({ work }) => this.#contents(work?.commit)));
    return after(seconds, () => {
      const piece = { task: task.id, number: this.pieces.length, isBroken: false, ...quality };
      const commit = this.#commit(this.#contents(base), this.#contents(this.branches.get(task.id)), [piece]);
      this.pieces.push(piece);
      this.branches.set(task.id, commit);
      const delivered = { kind: "delivered", onlyTests: piece.needs !== undefined, remark: null };
      const nothing = { summary: null, drift: [], ignored: [], notes: [], followUps: [] };
      return { ...nothing, outcome: outcome ?? delivered, work: { commit, base }, changed: true, usage };
    });
  }

  #stack(tasks: string[]) {
    const stack = { merged: [] as object[], conflicts: [] as { task: string; files: string[] }[] };
    let parent = this.run.tip;
    for (const task of tasks) {
      const { work, deliveredSeq: delivery } = this.task(task);
      const own = this.treeOf(work?.commit as string);
      const holdsLeftOut = stack.conflicts.some((other) => own.has(other.task));
      if (holdsLeftOut || this.world.conflicts?.(task, this.treeOf(parent)))
        stack.conflicts.push({ task, files: this.world.undermines?.() ? [] : ["lock"] });
      else {
        const commit = this.#commit(this.#contents(parent), this.#contents(work?.commit));
        this.mergeOf.set(commit, { task, delivery, parent });
        stack.merged.push({ task, commit });
        parent = commit;
      }
    }
    return stack;
  }
}
