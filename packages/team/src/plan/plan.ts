export interface TaskToPlan {
  id: string;
  title: string;
  /** Paths, folders and globs. Empty means unknown. */
  files: string[];
  /** An id that is not among the tasks stands for unfinished work elsewhere, and blocks this task. */
  dependsOn: string[];
  /** Decides between tasks with chains of one length. 0 is the most urgent. */
  priority?: number;
  /** The agent that it should go to, if that one is free. */
  agent?: string | null;
  /** Only `agent` may have it. */
  reserved?: boolean;
  /** Why it must not start, such as `deferred`. */
  onHold?: string | null;
  group?: string | null;
}

export interface PlannedTask {
  id: string;
  title: string;
  agent: string | null;
  files: string[];
  dependsOn: string[];
  /** The same for the tasks of one story, phase, parent box or heading. Null if it is in none. */
  group?: string | null;
}

/** Text that looks like a task or an order, and was not read as one. */
export interface PlanWarning {
  path: string;
  line: number;
  message: string;
}

/** Two tasks that declare the same files, and so are in different waves. `a` is the earlier. */
export interface Conflict {
  a: string;
  b: string;
  files: string[];
}

export interface Parallelism {
  /** Tasks in a wave. */
  average: number;
  widest: number;
  /** The most tasks that must be done one after another. */
  longestChain: number;
  /** What holds the plan back most. `undeclared` is tasks with no files, under `strict`. Null for a single wave. */
  limit: "order" | "files" | "agents" | "undeclared" | null;
  /** Where the limit is `files`, the one that most tasks share. */
  file: string | null;
}

export interface Plan {
  waves: PlannedTask[][];
  /** The first 5,000. */
  conflicts: Conflict[];
  /** Whether there are more. They are kept apart all the same. */
  moreConflicts: boolean;
  /** The planned tasks that declare no files. */
  undeclared: string[];
  /** The tasks that are left out because they cannot start. */
  blocked: string[];
  /** Why, for each of `blocked`. */
  blockers: { id: string; waitsFor: string[]; onHold: string | null }[];
  parallelism?: Parallelism;
  /** Of the files that were read. */
  warnings?: PlanWarning[];
}
