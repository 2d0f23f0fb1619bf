// Times are milliseconds since the epoch, by the database's clock. What a run's `data` and events hold is the caller's.

export interface StoredRun {
  /** Up to 128 bytes. */
  name: string;
  /** Counts the project's runs from 1. */
  number: number;
  /** Any JSON. Every list of runs loads it, so keep it small. */
  data: unknown;
  /** The `seq` of its last event, or 0. */
  cursor: number;
  /** Names the process that drives the run, if one does. */
  owner: string | null;
  /** When the owner was last set. An owner sets it again to show that it is alive. */
  ownedAt: number | null;
  createdAt: number;
  /** When it was created, or last got an event. */
  updatedAt: number;
}

export interface StoredRunEvent {
  /** Counts from 1 in each run, with no gaps. */
  seq: number;
  at: number;
  /** Any JSON. */
  data: unknown;
}

/** A change is made only if the run still has each value that is given. */
export interface StoredRunCondition {
  cursor?: number | undefined;
  owner?: string | null | undefined;
}

export interface StoredRunReader {
  /** Newest first. */
  list(): Promise<StoredRun[]>;
  get(name: string): Promise<StoredRun | null>;
  /** The events after the cursor `after`, oldest first. */
  events(name: string, after?: number, limit?: number): Promise<StoredRunEvent[]>;
}

/** Each change gives null, and changes nothing, if there is no such run or the condition does not hold. */
export interface StoredRunWriter extends StoredRunReader {
  /** Null if the name is taken. */
  create(name: string, data: unknown, owner?: string | null): Promise<StoredRun | null>;
  update(
    name: string,
    fields: { data?: unknown; owner?: string | null },
    condition?: StoredRunCondition,
  ): Promise<StoredRun | null>;
  /** Gives the events as they were stored. They are never changed or removed. */
  append(name: string, events: readonly unknown[], condition?: StoredRunCondition): Promise<StoredRunEvent[] | null>;
}
