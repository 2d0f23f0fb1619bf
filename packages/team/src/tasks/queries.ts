import type { TaskRecord, TeamReader } from "@squad/registry";
import { findTask } from "../change.ts";
import { type LogEntry, logEntry } from "../events.ts";
import type { FilesOf } from "../files/project-files.ts";
import { HOLDING, isListed } from "./kinds.ts";
import { graphWithMembers } from "./readiness.ts";
import { deferredUntil, describeTask, proseOf, type Task } from "./task.ts";
import { TaskGraph } from "./task-graph.ts";

export interface TaskListFilter {
  /** Only open tasks that wait for nothing, the most urgent first. */
  ready?: boolean | undefined;
  status?: string | undefined;
  assignee?: string | undefined;
  label?: string | undefined;
  /** Only the work in this epic. */
  parent?: string | undefined;
}

export interface TaskInFull extends Task {
  /** With the design, acceptance criteria and notes of a bead. */
  description: string;
  parents: string[];
  members: string[];
  /** As written. */
  dependsOn: string[];
  /** The unfinished work that holds it up, also through its epics. */
  waitsFor: string[];
  /** The task itself or the epic above it that is deferred, if one is. */
  deferredBy: string | null;
  /** When that ends by itself, if it does. */
  deferredUntil: string | null;
  dependents: string[];
  history: LogEntry[];
}

export async function listTasks(reader: TeamReader, filter: TaskListFilter): Promise<TaskRecord[]> {
  const { ready, status, assignee, label, parent } = filter;
  const graph = new TaskGraph(await reader.tasks(), ready || parent ? await reader.dependencies() : [], reader.now);
  const pool = parent ? graph.workIn((await findTask(reader, parent)).id) : [...graph.tasks.values()];
  const tasks = pool.filter(
    (task) =>
      isListed(task) &&
      (!ready || graph.isReady(task)) &&
      (status === undefined || task.status === status) &&
      (assignee === undefined || task.assignee === assignee) &&
      (label === undefined || task.labels.includes(label)),
  );
  return ready ? tasks.sort((a, b) => a.priority - b.priority) : tasks;
}

export async function showTask(reader: TeamReader, id: string, filesOf: FilesOf): Promise<TaskInFull> {
  const task = await findTask(reader, id);
  const [details] = await reader.details([id]);
  const edges = [...(await reader.dependencies({ of: [id] })), ...(await reader.dependencies({ on: [id] }))];
  const graph = await graphWithMembers(reader, task);
  const holding = edges.filter(({ type }) => HOLDING.includes(type));
  const deferrer = graph.deferrerOf(id);
  const idsOf = (ids: readonly string[]): string[] => [...new Set(ids)].sort();
  return {
    ...describeTask(task, filesOf),
    description: proseOf(details?.description ?? "", details?.source ?? null).join("\n\n"),
    parents: idsOf(graph.parentsOf(id)),
    members: idsOf(graph.membersOf(id)),
    dependsOn: idsOf(holding.filter((edge) => edge.task === id).map((edge) => edge.on)),
    waitsFor: graph.prerequisitesOf(id).map((other) => other.id),
    deferredBy: deferrer?.id ?? null,
    deferredUntil: deferredUntil(deferrer),
    dependents: idsOf(holding.filter((edge) => edge.on === id).map((edge) => edge.task)),
    history: (await reader.events({ task: id })).map(logEntry),
  };
}
