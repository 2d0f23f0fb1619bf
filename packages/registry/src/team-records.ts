import type { Bead } from "./beads/bead.ts";

// Times are milliseconds since the epoch, by the database's clock.

/** What planning and claiming need of a task. Its prose is in `TaskDetails`, so that 100,000 of these load quickly. */
export interface TaskRecord {
  id: string;
  /** Tasks are listed in this order, which is the one they were added in. */
  position: number;
  title: string;
  /** `task`, `epic`, or any other of beads' types. */
  type: string;
  /** `open`, `in_progress`, `closed`, or any other of beads' statuses. */
  status: string;
  /** 0 is the most urgent. */
  priority: number;
  assignee: string | null;
  spec: string | null;
  /** The paths and globs that it was given. */
  files: string[];
  /** The paths and globs that its text declares. */
  textFiles: string[];
  labels: string[];
  /** The commit that closed it. */
  commit: string | null;
  createdAt: number;
  updatedAt: number;
  closedAt: number | null;
  holds?: TaskHolds | undefined;
}

/** What decides whether a bead may start, besides its status and its dependencies. */
export interface TaskHolds {
  /** It is deferred until this time, with all that is in it. */
  until?: number;
  pinned?: boolean;
  template?: boolean;
  /** The targets of its `waits-for` edges for which one closed child is enough. */
  anyChildOf?: string[];
  /** Its line is gone from the project's beads file. This is the status that it had. */
  deletedAs?: string;
}

export interface TaskDetails {
  id: string;
  description: string;
  /** The bead that the task was read from, whole, so that an export loses nothing. */
  source: Bead | null;
  /** Its line in the project's beads file at the last look, which tells what has changed there since. */
  tracked: Bead | null;
}

/** `blocks`: `task` waits for `on`. `parent-child`: `task` is the child. Either end may be unknown to the store. */
export interface Dependency {
  task: string;
  on: string;
  type: string;
}

export type AgentState = "idle" | "spawning" | "running" | "working" | "stuck" | "done" | "stopped" | "dead";

export interface AgentRecord {
  name: string;
  role: string | null;
  rig: string | null;
  workspace: string | null;
  state: AgentState;
  /** The state that a dead agent goes back to when it is heard from. */
  revivesTo: AgentState | null;
  task: string | null;
  /** When it was registered, or last came back from `stopped`. */
  startedAt: number;
  lastActivity: number;
}

export interface SessionRecord {
  /** Counts from 1. */
  id: number;
  targets: string[];
  startedAt: number;
  endedAt: number | null;
}

/** A task's place in a session's plan. */
export interface PlanEntry {
  task: string;
  /** Counts from 0. */
  wave: number;
  agent: string | null;
}

export interface NewEvent {
  type: string;
  session: number | null;
  agent: string | null;
  task: string | null;
  data: Record<string, unknown>;
}

export interface TeamEvent extends NewEvent {
  /** Counts from 1, with no gaps. */
  seq: number;
  at: number;
}
