import type { StoredRunReader, StoredRunWriter } from "./run-store.ts";
import type {
  AgentRecord,
  Dependency,
  NewEvent,
  PlanEntry,
  SessionRecord,
  TaskDetails,
  TaskRecord,
  TeamEvent,
} from "./team-records.ts";

/** One project's tasks, agents, sessions and event log, which many processes use at once. */
export interface TeamStore {
  /** Runs `look` on one consistent view. */
  read<T>(look: (reader: TeamReader) => Promise<T>): Promise<T>;
  /**
   * Runs `change` as if no other writer existed, and keeps all of it or, if it throws, none. It may be run more than
   * once, so it must have no effect outside the store. Neither callback may call `read` or `write`.
   */
  write<T>(change: (writer: TeamWriter) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export interface Moved {
  /** Names the other store, without its password. */
  to: string;
  /** False while the move is under way, or if it was cut short. */
  done: boolean;
}

export interface TaskFilter {
  ids?: readonly string[];
  statuses?: readonly string[];
}

/** Chooses `open` tasks that are not plainly held up. The caller's rules decide which of them are really ready. */
export interface CandidateFilter {
  /** Only those in the plan of this session, which must be the latest. */
  session?: number | undefined;
  notTypes: readonly string[];
  /** A `blocks` edge to a task that has none of these statuses, and is of none of `notTypes`, rules a task out. */
  finishedStatuses: readonly string[];
  offset: number;
  limit: number;
}

export interface DependencyFilter {
  /** Only the edges of these tasks. */
  of?: readonly string[];
  /** Only the edges that lead to these tasks. Not with `of`. */
  on?: readonly string[];
  type?: string;
  /** Only the edges of tasks of this type. */
  ofType?: string;
  /** Of the `blocks` edges, only those that lead to tasks of this type. */
  blockedByType?: string;
}

export interface EventFilter {
  session?: number;
  since?: number;
  /** Only those with a greater `seq`. */
  afterSeq?: number;
  task?: string;
  agent?: string;
  types?: readonly string[];
}

export interface TeamReader {
  /** The database's time when the transaction began. */
  now: number;
  /** Set on the copy that a move left behind, which can be read and no longer written. */
  moved: Moved | null;
  /** In order of `position`. */
  tasks(filter?: TaskFilter): Promise<TaskRecord[]>;
  /** By priority, then by their order in the plan or their `position`. */
  candidates(filter: CandidateFilter): Promise<TaskRecord[]>;
  /** 0 if there are no tasks. */
  lastPosition(): Promise<number>;
  details(ids?: readonly string[]): Promise<TaskDetails[]>;
  /** In no particular order. */
  dependencies(filter?: DependencyFilter): Promise<Dependency[]>;
  /**
   * The ids that have a `parent-child` edge to one of `parents`, or that begin with one of them and a dot. It may stop
   * once it has `enough`.
   */
  children(parents: readonly string[], enough: number): Promise<string[]>;
  /** By name. */
  agents(names?: readonly string[]): Promise<AgentRecord[]>;
  /** Oldest first. */
  sessions(): Promise<SessionRecord[]>;
  latestSession(): Promise<SessionRecord | null>;
  /** In the order in which it was saved. */
  plan(session: number): Promise<PlanEntry[]>;
  /** Whether the latest session's plan has a task with none of these statuses. */
  planHasTasksBesides(session: number, statuses: readonly string[]): Promise<boolean>;
  /** Oldest first. */
  events(filter?: EventFilter): Promise<TeamEvent[]>;
  setting(name: string): Promise<string | null>;
  /** Squad's own stores have it. */
  runs?: StoredRunReader | undefined;
}

/** Each `put` adds its records, or replaces those with the same key. */
export interface TeamWriter extends TeamReader {
  putTasks(tasks: readonly TaskRecord[]): Promise<void>;
  putDetails(details: readonly TaskDetails[]): Promise<void>;
  addDependencies(dependencies: readonly Dependency[]): Promise<void>;
  removeDependencies(dependencies: readonly Dependency[]): Promise<void>;
  putAgents(agents: readonly AgentRecord[]): Promise<void>;
  /** Squad's own stores have it. */
  removeAgent?(name: string): Promise<void>;
  putSession(session: SessionRecord): Promise<void>;
  /** Its tasks must be stored already. */
  putPlan(session: number, plan: readonly PlanEntry[]): Promise<void>;
  /** Events are never changed or removed. */
  append(events: readonly NewEvent[]): Promise<void>;
  putSetting(name: string, value: string): Promise<void>;
  runs?: StoredRunWriter | undefined;
}
