import type { Layout } from "@squad/config";
import type { Repository } from "@squad/git";
import type { TeamStore } from "@squad/registry";
import type { Project } from "./open-project.ts";

export interface Progress {
  /** What is being done, in words for people. */
  step: string;
  done: number;
  total: number;
}

export interface ProjectOptions {
  /** Something was skipped or rebuilt, and the work went on. */
  onWarning?: (message: string) => void;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** What the wiring of each library starts from. */
export interface Context extends ProjectOptions {
  layout: Layout;
  repository(): Promise<Repository | null>;
  /** The folder for what the project's worktrees share: the trash and the team's database. It may not exist yet. */
  sharedFolder(): Promise<string>;
  /** The store of the tasks. It is created on first use. */
  teamStore(): Promise<TeamStore>;
  /** The other parts. */
  project(): Project;
  /** Registers what `Project.close` must release. */
  onClose(close: () => Promise<void>): void;
}

/** Runs `open` on the first call, and gives every call its result. After a failure, the next call tries again. */
export function once<T>(open: () => Promise<T>): () => Promise<T> {
  let opened: Promise<T> | undefined;
  return () => {
    opened ??= open().catch((error: unknown) => {
      opened = undefined;
      throw error;
    });
    return opened;
  };
}
