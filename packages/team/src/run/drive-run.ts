import { join } from "node:path";
import { messageOf } from "@squad/errors";
import { markDone } from "@squad/formats/internal";
import { type RunLogEvent, type RunState, reduceRun, type TaskProgress, taskOf, type Worker } from "@squad/run";
import {
  performAttempt,
  type QueueWorktree,
  RunDriver,
  RunJobs,
  type RunJobsOptions,
  type Workspace,
} from "@squad/run/internal";
import { declares, overlappingFiles } from "../files/overlap.ts";
import { readBrief } from "./brief.ts";
import { type JoinedRemote, joinRemote } from "./join-remote.ts";
import { StoreJournal } from "./journal.ts";
import { type LoadedRun, loadRun } from "./load-run.ts";
import { runEventsOf } from "./outcomes.ts";
import { ownBoxOf } from "./own-box.ts";
import { type PreparedRun, routesBind } from "./prepare-run.ts";
import type { RunSetting } from "./recover.ts";
import { writableRuns } from "./run-store.ts";
import type { RunData } from "./stored-runs.ts";

/** A run that this process has taken. */
export interface StartedRun {
  prepared: PreparedRun;
  owner: string;
  data: RunData;
  /** The run before `events`, which started it. */
  before: RunState;
  events: RunLogEvent[];
  /** The last event of the team's log at the start. */
  seen: number;
  workspace: Workspace;
  queue: QueueWorktree;
  /** Undefined if no agent works on this machine. */
  worker: Worker | undefined;
  reviewer: Worker | undefined;
}

/** Takes a started run to its end, and gives it up. */
export async function driveRun(
  setting: RunSetting,
  started: StartedRun,
  sync: () => Promise<unknown>,
): Promise<RunState> {
  const { team, places, options } = setting;
  const { prepared, owner, data, workspace } = started;
  const { signal, onWarning } = options;
  let run = started.before;
  let remote: JoinedRemote | undefined;
  const journal = new StoreJournal(team, {
    ...{ owner, data, sync, signal, onWarning, seen: started.seen },
    folderOf: (agent): string | null => (remote && !remote.isOwn(agent) ? null : workspace.agent(agent).folder),
    reload: (): Promise<LoadedRun> =>
      loadRun(team, prepared.targets, { agents: run.agents.map(({ name }) => name), routesBind: routesBind(setting) }),
  });
  const jobs = new RunJobs(jobsOf(setting, started, journal, { current: () => run, remote: () => remote }));

  function onEvent(event: RunLogEvent, next: RunState): void {
    const before = run;
    run = next;
    if (event.type === "saved") {
      for (const note of event.notes.filter((each) => !taskOf(before, event.task)?.notes.includes(each)))
        onWarning?.(note);
    }
    if (event.type === "merged") for (const { task, commit } of event.tasks) note(task, `merged as ${commit}`);
    if (event.type === "sent-back" || event.type === "failed")
      note(event.task, `${event.type.replace("-", " ")}: ${event.setback.reason}`);
    remote?.onEvent(event, run);
    options.onLogEvent?.(event, run);
    for (const each of options.onEvent ? runEventsOf(places, event, run, before) : []) options.onEvent?.(each);
  }
  function note(task: string, text: string): void {
    jobs.note(run, taskOf(run, task) as TaskProgress, text);
  }

  try {
    for (const event of started.events) {
      const next = reduceRun(run, [event]);
      if (event.type === "started") onEvent(event, next);
      else run = next;
    }
    const overlap = (mine: readonly string[], theirs: readonly string[]): boolean =>
      overlappingFiles(mine, theirs).length > 0;
    const awaitsAgents = options.remote !== undefined;
    const driver = new RunDriver(run, { journal, perform: jobs.perform, overlap, signal, onEvent, awaitsAgents });
    remote = await joinRemote(setting, started, driver, () => run);
    return await driver.drive();
  } finally {
    await Promise.all([jobs.settle(), remote?.leave(run.endedAt === null ? null : run)]);
    const isTidy = await workspace.close();
    const left = { data: { ...data, open: !isTidy || run.endedAt === null }, owner: null };
    await team.store
      .write((writer) => writableRuns(writer).update(run.name, left, { owner }))
      .catch((error) => onWarning?.(messageOf(error)));
  }
}

function jobsOf(
  { team, places, options }: RunSetting,
  started: StartedRun,
  journal: StoreJournal,
  { current, remote }: { current(): RunState; remote(): JoinedRemote | undefined },
): RunJobsOptions {
  const { prepared, workspace, queue, worker, reviewer } = started;
  const { verify, timeout, strictScope = false, onWarning } = options;
  const { fromFiles } = prepared.loaded;
  const runFolder = join(places.runsFolder, prepared.state.name);
  const taskIn = (id: string): TaskProgress => taskOf(current(), id) as TaskProgress;
  return {
    ...{ workspace, queue, runFolder, reviewer, verify, timeout, strictScope, onWarning },
    repository: places.repository,
    attempt(request, watch): ReturnType<typeof performAttempt> {
      const { task } = request;
      const tools = { workspace, worker: worker as Worker, timeout, declares, stem: join(runFolder, task.key) };
      const listed = current().tasks.filter(({ id }) => fromFiles.has(id));
      const ownBox = fromFiles.has(task.id) ? ownBoxOf(task, listed) : undefined;
      const here = (): ReturnType<typeof performAttempt> => performAttempt(request, { ...tools, ownBox }, watch);
      const joined = remote();
      return joined ? joined.attempt(request, watch, joined.isOwn(request.agent) ? here : null) : here();
    },
    onLanded: async (tip) => remote()?.onLanded(tip),
    brief: async (id, agent) => ({
      ...(await journal.patiently(() =>
        team.store.read((reader) => readBrief(team, reader, taskIn(id), fromFiles.get(id))),
      )),
      ...((await options.guidance?.(agent)) ?? { charter: null, decisions: null }),
    }),
    async complete({ id, stem }, files): Promise<void> {
      if (fromFiles.has(id)) files.rewrite((read) => markDone(taskIn(id), read));
      await files.addDecisions(stem, places.mergeDecisions);
    },
    onLine: (task, agent, line) => options.onEvent?.({ type: "output", task, agent, line }),
  };
}
