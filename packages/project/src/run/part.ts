import { join } from "node:path";
import type { RunLogEvent, SteeringRequest } from "@squad/run";
import type { FollowOptions, RunChoice, RunOptions, RunResult, Runs, RunTaskView, RunView, Steered } from "@squad/team";
import { type Context, once } from "../context.ts";

/** A resumed run takes over `with`, `batch`, `ahead`, `wait`, `budget`, `review` and `remote`, unless they are given again. */
export interface ProjectRunOptions
  extends Omit<RunOptions, "worker" | "timeout" | "onWarning" | "wait" | "budget" | "review"> {
  /** A command line that does each task. Default: the program of `with`, else Squad's own agents. */
  exec?: string | undefined;
  /** `claude`, `codex`, `copilot` or `gemini`. Default: `team.program`. */
  with?: string | undefined;
  /** Lets the agents run any shell command. */
  allowShell?: boolean | undefined;
  /** Milliseconds, or a duration such as `20m`. */
  timeout?: string | number | undefined;
  /** How long to wait for a person or for a limit to lift, in the same form. Default: 6h if `attended`, else 0. */
  wait?: string | number | undefined;
  /** A person is at the terminal. */
  attended?: boolean | undefined;
  /** Such as `5usd` or `2Mtokens`. */
  budget?: string | undefined;
  /** A program, an agent, or `me`. Default: `team.review`. */
  review?: string | undefined;
  /** A command line that reviews each task. */
  reviewExec?: string | undefined;
  /** A git remote. Workers on other machines then do the tasks; this one does only with `with` or `exec`. */
  remote?: string | undefined;
}

export interface RunTaskFiles extends RunTaskView {
  /** The last prompt that its worker got, masked. Null if there is none on this machine. */
  prompt: string | null;
  /** An absolute path. The file is there once the task has begun on this machine. */
  logFile: string;
}

/** A task may be named by its short id, such as `T3`. */
export interface RunPart {
  /** Carries out a plan, and leaves the result on one new branch. What is not given is taken from the config's `team`. */
  run(targets: string[], options?: ProjectRunOptions): Promise<RunResult>;
  /** Newest first. It creates no database, and a later call reads only what is new. */
  runs(): Promise<RunView[]>;
  /** Gives a run's events as they come, also after it has ended, until the signal is aborted. */
  followRun(run: string, options?: FollowOptions): AsyncIterable<RunLogEvent[]>;
  /** A run that is under way acts within two seconds. Any other does when it is resumed. */
  steer(request: SteeringRequest, choice?: RunChoice): Promise<Steered>;
  runTask(task: string, choice?: RunChoice): Promise<RunTaskFiles>;
  /** A task's own changes as a patch, with what its worker has written so far. */
  runDiff(task: string, choice?: RunChoice): Promise<string>;
}

export function runPart(context: Context): RunPart {
  const runsFolder = async (): Promise<string> => join(await context.sharedFolder(), "runs");
  const runs = once(async (): Promise<Runs> => (await context.project().team()).runs(await runsFolder()));
  const hasStore = async (): Promise<boolean> => {
    const store = await import("../team/team-store.ts");
    return store.hasStore(await store.findPlaces(context));
  };
  let isStored = false;
  return {
    run: async (targets, options = {}) =>
      (await import("./run.ts")).runInProject(context, { runs, runsFolder: await runsFolder() }, targets, options),
    async runs(): Promise<RunView[]> {
      isStored ||= await hasStore();
      return isStored ? (await runs()).list() : [];
    },
    async *followRun(run, options): AsyncIterable<RunLogEvent[]> {
      yield* (await runs()).follow(run, options);
    },
    steer: async (request, choice) => (await runs()).steer(request, choice),
    runTask: async (task, choice) =>
      (await import("./task-files.ts")).withFiles(await (await runs()).task(task, choice), await runsFolder()),
    runDiff: async (task, choice) =>
      (await import("./task-files.ts")).diffOf(context, await (await runs()).task(task, choice), await runsFolder()),
  };
}
