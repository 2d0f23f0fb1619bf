import type { Layout } from "../conventions/convention.ts";

/** What git knows. Commits are numbered from the newest, which is 0. */
export interface Commits {
  /** When each was made. */
  times: number[];
  /** The start of each one's message. */
  subjects: string[];
  /** Every file that is or was in the project, under its latest name. */
  files: Map<string, { created: number | null; edits: number[] }>;
  /** From each earlier name to the latest. */
  renames: Map<string, string>;
}

/** All that `assess` may know beyond a file's own text. */
export interface Surroundings extends Layout {
  /** Null without git, and in a shallow clone. */
  commits: Commits | null;
  /** Whether it lies in one of the project's folders of specs. */
  isInSpecFolder(path: string): boolean;
  /** Whether it differs from the newest commit, or is not in it. */
  isUncommitted(path: string): boolean;
  exists(path: string): boolean;
  /** The tasks that name a spec. `isFor` tells a task that carries it out from one that only mentions it. */
  tasksOf(path: string): { task: string; open: boolean; isFor: boolean }[];
  /** The README or index that links to a file, if one does. */
  linkedFrom(path: string): string | undefined;
}
