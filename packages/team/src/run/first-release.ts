import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TaskRecord } from "@squad/registry";
import { emptyRun, type RunStep } from "@squad/run";
import { type FirstReleaseRun, RUN_LOG_VERSION } from "@squad/run/internal";
import * as v from "valibot";
import type { TeamOptions } from "../options.ts";
import { BRANCH_FOLDER, keyOf } from "./names.ts";
import { RunError } from "./run-error.ts";
import { runsIn, writableRuns } from "./run-store.ts";
import type { RunData } from "./stored-runs.ts";

// Squad 0.1 kept a run in its folder: `run.json`, and a note for each task. They are read, and never changed.

const VERSION = 1;

const Facts = v.object({
  version: v.literal(VERSION),
  number: v.number(),
  targets: v.array(v.string()),
  base: v.pipe(v.string(), v.hexadecimal()),
  /** Relative to the run's folder. */
  worktrees: v.string(),
  session: v.nullable(v.number()),
  verified: v.boolean(),
  open: v.boolean(),
  /** A task's place here is part of its key. */
  tasks: v.array(v.string()),
});

const Note = v.object({
  worktree: v.nullable(v.picklist(["working", "disposable"])),
  claim: v.nullable(v.object({ agent: v.string(), workspace: v.nullable(v.string()) })),
  declared: v.optional(v.array(v.string()), []),
  /** The worker has finished. */
  delivered: v.boolean(),
  setback: v.nullable(v.object({ reason: v.string(), advice: v.string(), output: v.string() })),
});

interface OldRun extends v.InferOutput<typeof Facts> {
  name: string;
  folder: string;
}

type OldTask = Partial<v.InferOutput<typeof Note>> & { id: string; key: string };

/** Gives each such run that the store lacks a log that says the same. */
export async function adoptOldRuns(team: TeamOptions, runsFolder: string): Promise<void> {
  const found = (existsSync(runsFolder) ? readdirSync(runsFolder) : []).flatMap(
    (name) => readOldRun(runsFolder, name) ?? [],
  );
  if (found.length === 0) return;
  const known = new Set((await team.store.read((reader) => runsIn(reader).list())).map(({ name }) => name));
  for (const old of found.filter(({ name }) => !known.has(name)).sort((a, b) => a.number - b.number)) {
    const tasks = tasksOf(old);
    const workspaces = tasks.flatMap(({ claim }): RunData["workspaces"] =>
      claim?.workspace ? [[claim.agent, claim.workspace]] : [],
    );
    const data: RunData = { targets: old.targets, open: old.open, session: old.session, workspaces };
    await team.store.write(async (writer) => {
      const runs = writableRuns(writer);
      const records = new Map((await writer.tasks({ ids: old.tasks })).map((task) => [task.id, task]));
      if (await runs.create(old.name, data)) await runs.append(old.name, stepsOf(old, tasks, records));
    });
  }
}

/** The worktrees that such a run may have left. */
export function oldWorktrees(runsFolder: string, name: string): FirstReleaseRun | undefined {
  const old = readOldRun(runsFolder, name);
  if (!old?.open) return undefined;
  const branch = `${BRANCH_FOLDER}/${name}`;
  const worktreeOf = (key: string): string => resolve(old.folder, old.worktrees, `${name}--${key}`);
  return {
    branch,
    base: old.base,
    own: ["hold", "merge"].map(worktreeOf),
    tasks: tasksOf(old).flatMap(({ id, key, worktree: state, declared: files = [] }) => {
      const task = { id, files, branch: `${branch}--${key}`, stem: join(old.folder, key) };
      return state ? { task, state, worktree: worktreeOf(key) } : [];
    }),
  };
}

function stepsOf(old: OldRun, tasks: OldTask[], records: Map<string, TaskRecord>): RunStep[] {
  const { name, targets, base } = old;
  const rules = { ...emptyRun(name).rules, verifies: old.verified };
  const branch = `${BRANCH_FOLDER}/${name}`;
  const unknown = { dependsOn: [], group: null, priority: 2, preferredAgent: null, routed: false, hold: null };
  const definitions = tasks.map(({ id, key, declared: files = [] }) => ({
    ...unknown,
    id,
    key,
    files,
    title: records.get(id)?.title ?? id,
  }));
  return [
    { type: "planned", tasks: definitions, removed: [] },
    { type: "started", version: RUN_LOG_VERSION, targets, branch, base, tip: base, rules, remembered: {}, agents: [] },
    ...tasks.flatMap((task) => stepsOfTask(task, records.get(task.id), base)),
    ...(old.open ? [] : [{ type: "ended", interrupted: false } as const]),
  ];
}

function stepsOfTask(
  { id: task, claim, delivered, setback }: OldTask,
  stored: TaskRecord | undefined,
  tip: string,
): RunStep[] {
  if (stored?.status === "closed" && stored.commit && delivered && !claim)
    return [{ type: "merged", tip, tasks: [{ task, commit: stored.commit, agent: stored.assignee }] }];
  const steps: RunStep[] = [];
  if (setback)
    steps.push({ type: "failed", task, setback: { cause: "worker", ...setback }, keepsDelivery: false, idle: false });
  if (claim) steps.push({ type: "attempt-started", task, agent: claim.agent, builtOn: [], session: null });
  if (delivered) steps.push({ type: "delivered", task, onlyTests: false, remark: null });
  return steps;
}

function readOldRun(runsFolder: string, name: string): OldRun | null {
  const folder = join(runsFolder, name);
  const file = join(folder, "run.json");
  return existsSync(file) ? { ...read(file, Facts), name, folder } : null;
}

function tasksOf({ folder, tasks }: OldRun): OldTask[] {
  return tasks.map((id, index) => {
    const key = keyOf(id, index + 1);
    const file = join(folder, `${key}.json`);
    return { id, key, ...(existsSync(file) && read(file, Note)) };
  });
}

function read<Schema extends v.GenericSchema>(file: string, schema: Schema): v.InferOutput<Schema> {
  let cause = "is damaged. Move its folder away: the run's branches and worktrees hold all of its work.";
  try {
    const found = JSON.parse(readFileSync(file, "utf8"));
    if (found.version > VERSION) cause = `is in version ${found.version} of its format. Upgrade Squad.`;
    return v.parse(schema, found);
  } catch {
    throw new RunError("run-record-unreadable", `${file} ${cause}`);
  }
}
