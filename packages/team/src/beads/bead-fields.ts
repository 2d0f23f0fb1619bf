import { isDeepStrictEqual } from "node:util";
import type { Bead, BeadDependency, Dependency, TaskDetails, TaskRecord } from "@squad/registry";
import { holdsOf } from "@squad/registry/internal";
import * as v from "valibot";
import { isoTime } from "../time.ts";

/** A task with all that is stored about it. */
export interface WholeTask {
  task: TaskRecord;
  details: TaskDetails;
  edges: Dependency[];
}

/** What a task has and a bead has not travels in the field `squad`. */
const OwnFields = v.fallback(v.object({ files: v.optional(v.array(v.string())), commit: v.optional(v.string()) }), {});

export function edgeKey(edge: BeadDependency): string {
  return `${edge.type || "blocks"} ${edge.depends_on_id}`;
}

export function edgesOf(bead: Bead): Dependency[] {
  const edges = (bead.dependencies ?? []).map(({ depends_on_id, type }) => {
    return { task: bead.id, on: depends_on_id, type: type || "blocks" };
  });
  const hasParent = edges.some(({ type }) => type === "parent-child");
  if (hasParent || typeof bead.parent !== "string" || !bead.parent) return edges;
  return [...edges, { task: bead.id, on: bead.parent, type: "parent-child" }];
}

/** `base` gives what the bead does not say. */
export function taskOf(bead: Bead, base: TaskRecord): TaskRecord {
  const { files = [], commit = null } = v.parse(OwnFields, bead.squad);
  return {
    ...base,
    title: bead.title,
    // An ephemeral bead is a step of one agent's routine, whatever its type. Beads calls it a wisp.
    type: bead.ephemeral === true ? "wisp" : bead.issue_type,
    status: bead.status,
    priority: bead.priority,
    assignee: bead.assignee || null,
    spec: bead.spec_id || null,
    labels: bead.labels ?? [],
    files,
    commit,
    holds: holdsOf(bead),
    createdAt: bead.created_at ? Date.parse(bead.created_at) : base.createdAt,
    updatedAt: bead.updated_at ? Date.parse(bead.updated_at) : base.updatedAt,
    closedAt: bead.closed_at ? Date.parse(bead.closed_at) : null,
  };
}

/** The bead that the task was read from, to the letter, but for what has changed since. */
export function beadOf({ task, details: { description, source }, edges }: WholeTask): Bead {
  const bead: Record<string, unknown> = { ...source };
  const before = source ? fieldsOf(taskOf(source, task), source.description ?? "") : {};
  for (const [name, value] of Object.entries(fieldsOf(task, description))) {
    if (isDeepStrictEqual(value, before[name])) continue;
    if (value === undefined) delete bead[name];
    else bead[name] = value;
  }
  const keyOf = ({ on, type }: Dependency): string => edgeKey({ depends_on_id: on, type });
  const keys = new Set(edges.map(keyOf));
  if (!isDeepStrictEqual(keys, new Set(source ? edgesOf(source).map(keyOf) : []))) {
    const kept = (source?.dependencies ?? []).filter((edge) => keys.has(edgeKey(edge)));
    const written = new Set(kept.map(edgeKey));
    const added = edges
      .filter((edge) => !written.has(keyOf(edge)))
      .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
      .map(({ on, type }) => ({ issue_id: task.id, depends_on_id: on, type, created_at: isoTime(task.createdAt) }));
    bead.dependencies = [...kept, ...added];
    if (!keys.has(`parent-child ${bead.parent}`)) delete bead.parent;
  }
  return bead as Bead;
}

function fieldsOf(task: TaskRecord, description: string): Record<string, unknown> {
  const own = { ...(task.files.length > 0 && { files: task.files }), ...(task.commit && { commit: task.commit }) };
  return {
    id: task.id,
    title: task.title,
    description: description || undefined,
    status: task.status,
    priority: task.priority,
    issue_type: task.type,
    assignee: task.assignee ?? undefined,
    spec_id: task.spec ?? undefined,
    labels: task.labels.length > 0 ? task.labels : undefined,
    created_at: isoTime(task.createdAt),
    updated_at: isoTime(task.updatedAt),
    closed_at: isoTime(task.closedAt) ?? undefined,
    squad: Object.keys(own).length > 0 ? own : undefined,
  };
}
