import { randomBytes } from "node:crypto";
import type { TaskRecord, TeamReader } from "@squad/registry";
import * as v from "valibot";
import { Change, findTask } from "../change.ts";
import { projectPath } from "../files/project-files.ts";
import type { TeamOptions } from "../options.ts";
import { inOrder } from "../plan/order.ts";
import { TeamError } from "../team-error.ts";
import { validate, word } from "../validate.ts";
import { HOLDING, isClaimed, isFinished } from "./kinds.ts";
import { graphUpstream } from "./readiness.ts";
import { filesInProse, newTask, proseOf } from "./task.ts";

export interface TaskFields {
  title?: string | undefined;
  description?: string | undefined;
  type?: string | undefined;
  /** From 0, the most urgent, to 4. Default: 2. */
  priority?: number | undefined;
  /** Empty for none. */
  spec?: string | undefined;
  files?: string[] | undefined;
  labels?: string[] | undefined;
  /** The epic that it is part of. Empty for none. */
  parent?: string | undefined;
  /** Claims and closes set the other statuses. */
  status?: "open" | "blocked" | "deferred" | undefined;
}

export interface NewTask extends TaskFields {
  title: string;
  id?: string | undefined;
  /** The tasks that it waits for. */
  after?: string[] | undefined;
}

const PRIORITY = "The priority must be a whole number from 0 (the most urgent) to 4.";
const STATUS = "The status must be open, blocked or deferred. For the others, use: squad task claim | close";
const Fields = v.partial(
  v.object({
    id: word("The id", 700),
    title: v.pipe(
      v.string(),
      v.check((title) => title.trim() !== "", "The title is empty. Say what is to be done."),
    ),
    description: v.string(),
    type: word("The type", 128),
    priority: v.picklist([0, 1, 2, 3, 4], PRIORITY),
    spec: v.string(),
    files: v.array(word("A file", 1000)),
    labels: v.array(word("A label", 256)),
    status: v.picklist(["open", "blocked", "deferred"], STATUS),
  }),
);

export async function addTask(options: TeamOptions, fields: NewTask): Promise<TaskRecord> {
  validate(Fields, fields);
  return Change.run(options, async (change) => {
    const { writer } = change;
    const id = fields.id ?? (await unusedId(writer));
    if ((await writer.tasks({ ids: [id] })).length > 0) {
      throw new TeamError("task-exists", `There is already a task ${id}. Choose another id, or: squad task update`);
    }
    const after = fields.after ?? [];
    for (const other of after) await findTask(writer, other);
    await writer.addDependencies(after.map((on) => ({ task: id, on, type: "blocks" })));
    const blank = newTask(id, fields.title, (await writer.lastPosition()) + 1, change.now);
    const task = await setFields(options, change, blank, { description: "", ...fields });
    if (fields.parent && after.length > 0) await refuseCycles(writer, id);
    change.log("task-created", { task: id });
    return task;
  });
}

export async function updateTask(options: TeamOptions, id: string, fields: TaskFields): Promise<TaskRecord> {
  validate(Fields, fields);
  return Change.run(options, async (change) => {
    const stored = await findTask(change.writer, id);
    // A run stops a task that is put off, and keeps its work.
    const leavesRun =
      fields.status !== undefined &&
      fields.status !== "open" &&
      isClaimed(stored) &&
      (await isInRun(change.writer, id));
    if (fields.status && !leavesRun && (isClaimed(stored) || isFinished(stored))) {
      throw new TeamError("bad-input", `${id} is ${stored.status}. First run: squad task reopen ${id}`);
    }
    const task = await setFields(options, change, leavesRun ? { ...stored, assignee: null } : stored, fields);
    if (fields.parent) await refuseCycles(change.writer, id);
    const changed = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [name]));
    change.log("task-updated", { task: id, data: { fields: changed } });
    return task;
  });
}

async function isInRun(reader: TeamReader, id: string): Promise<boolean> {
  return (await import("../run/stored-runs.ts")).isInLiveRun(reader, id);
}

export function addDependency(options: TeamOptions, id: string, on: string): Promise<TaskRecord> {
  return Change.run(options, async (change) => {
    const task = await findTask(change.writer, id);
    await findTask(change.writer, on);
    await change.writer.addDependencies([{ task: id, on, type: "blocks" }]);
    await refuseCycles(change.writer, id);
    change.log("task-updated", { task: id, data: { waitsFor: on } });
    return change.updateTask(task, {});
  });
}

export function removeDependency(options: TeamOptions, id: string, on: string): Promise<TaskRecord> {
  return Change.run(options, async (change) => {
    const task = await findTask(change.writer, id);
    const edges = await change.writer.dependencies({ of: [id] });
    const removed = edges.filter((edge) => edge.on === on && HOLDING.includes(edge.type));
    if (removed.length === 0) {
      throw new TeamError(
        "bad-input",
        `${id} does not wait for ${on}. To see what it does, run: squad task show ${id}`,
      );
    }
    await change.writer.removeDependencies(removed);
    change.log("task-updated", { task: id, data: { noLongerWaitsFor: on } });
    return change.updateTask(task, {});
  });
}

async function setFields(
  { root }: TeamOptions,
  change: Change,
  task: TaskRecord,
  set: TaskFields,
): Promise<TaskRecord> {
  const { writer } = change;
  const { id } = task;
  const { title = task.title, type = task.type, priority = task.priority, status = task.status, description } = set;
  let { spec, textFiles } = task;
  if (set.spec !== undefined) spec = set.spec.includes("://") ? set.spec : set.spec && projectPath(root, set.spec);
  if (description !== undefined) {
    const [details = { id, source: null, tracked: null }] = await writer.details([id]);
    await writer.putDetails([{ ...details, description }]);
    textFiles = filesInProse(proseOf(description, details.source));
  }
  if (set.parent !== undefined) {
    await writer.removeDependencies(await writer.dependencies({ of: [id], type: "parent-child" }));
    const parent = set.parent && (await findTask(writer, set.parent));
    if (parent) await writer.addDependencies([{ task: id, on: parent.id, type: "parent-child" }]);
  }
  const asFile = (file: string): string => projectPath(root, file) + (/[/\\]$/.test(file) ? "/" : "");
  const lists = { files: [...new Set(set.files?.map(asFile) ?? task.files)], labels: set.labels ?? task.labels };
  return change.updateTask(task, { title, type, priority, status, spec: spec || null, textFiles, ...lists });
}

async function refuseCycles(reader: TeamReader, id: string): Promise<void> {
  const graph = await graphUpstream(reader, await findTask(reader, id));
  const tasksOf = (ids: readonly string[]): TaskRecord[] => ids.flatMap((each) => graph.tasks.get(each) ?? []);
  inOrder(tasksOf([id]), (task) => tasksOf(graph.parentsOf(task.id)));
  inOrder([...tasksOf([id]), ...graph.workIn(id)], (task) => graph.prerequisitesOf(task.id));
}

async function unusedId(reader: TeamReader): Promise<string> {
  for (let bytes = 2; ; bytes++) {
    const id = `sq-${randomBytes(bytes).toString("hex")}`;
    if ((await reader.tasks({ ids: [id] })).length === 0) return id;
  }
}
