import type { StoredRun } from "../run-store.ts";
import type { AgentRecord, SessionRecord, TaskDetails, TaskRecord, TeamEvent } from "../team-records.ts";
import type { TeamSchema } from "./team-schema.ts";

type Row<Table extends keyof TeamSchema> = Omit<TeamSchema[Table], "project">;

export function taskOf(row: Row<"team_tasks">): TaskRecord {
  return {
    id: row.id,
    position: row.position,
    title: row.title,
    type: row.type,
    status: row.status,
    priority: row.priority,
    assignee: row.assignee,
    spec: row.spec,
    files: JSON.parse(row.files),
    textFiles: JSON.parse(row.text_files),
    labels: JSON.parse(row.labels),
    commit: row.commit_id,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    closedAt: row.closed_at,
    ...(row.holds && { holds: JSON.parse(row.holds) }),
  };
}

export function taskRow(task: TaskRecord): Row<"team_tasks"> {
  return {
    id: task.id,
    position: task.position,
    title: task.title,
    type: task.type,
    status: task.status,
    priority: task.priority,
    assignee: task.assignee,
    spec: task.spec,
    files: JSON.stringify(task.files),
    text_files: JSON.stringify(task.textFiles),
    labels: JSON.stringify(task.labels),
    commit_id: task.commit,
    created_at: task.createdAt,
    updated_at: task.updatedAt,
    closed_at: task.closedAt,
    holds: task.holds ? JSON.stringify(task.holds) : null,
  };
}

export function detailsOf({ id, description, source, tracked }: Row<"team_task_details">): TaskDetails {
  return { id, description, source: JSON.parse(source), tracked: JSON.parse(tracked) };
}

export function detailsRow({ id, description, source, tracked }: TaskDetails): Row<"team_task_details"> {
  return { id, description, source: JSON.stringify(source), tracked: JSON.stringify(tracked) };
}

export function agentOf(row: Row<"team_agents">): AgentRecord {
  const { name, role, rig, workspace, state, task } = row;
  const times = { startedAt: row.started_at, lastActivity: row.last_activity };
  return { name, role, rig, workspace, state, revivesTo: row.revives_to, task, ...times };
}

export function agentRow(agent: AgentRecord): Row<"team_agents"> {
  const { name, role, rig, workspace, state, task } = agent;
  const times = { started_at: agent.startedAt, last_activity: agent.lastActivity };
  return { name, role, rig, workspace, state, revives_to: agent.revivesTo, task, ...times };
}

export function sessionOf(row: Row<"team_sessions">): SessionRecord {
  return { id: row.id, targets: JSON.parse(row.targets), startedAt: row.started_at, endedAt: row.ended_at };
}

export function sessionRow({ id, targets, startedAt, endedAt }: SessionRecord): Row<"team_sessions"> {
  return { id, targets: JSON.stringify(targets), started_at: startedAt, ended_at: endedAt };
}

export function eventOf({ seq, at, type, session, agent, task, data }: Row<"team_events">): TeamEvent {
  return { seq, at, type, session, agent, task, data: JSON.parse(data) };
}

export function runOf(row: Row<"team_runs">): StoredRun {
  const { name, number, owner } = row;
  const times = { ownedAt: row.owned_at, createdAt: row.created_at, updatedAt: row.updated_at };
  return { name, number, data: JSON.parse(row.data), cursor: row.last_seq, owner, ...times };
}

export function runRow(run: StoredRun): Row<"team_runs"> {
  const { name, number, owner } = run;
  const times = { owned_at: run.ownedAt, created_at: run.createdAt, updated_at: run.updatedAt };
  return { name, number, data: JSON.stringify(run.data ?? null), last_seq: run.cursor, owner, ...times };
}
