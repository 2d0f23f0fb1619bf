import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  memoize,
  readFileTasks,
  readFolderTasks,
  SourceError,
  type SourceTask,
  TASK_FILES,
  type TargetReading,
} from "@squad/formats/internal";
import { TeamError } from "../team-error.ts";
import { projectPath, readProjectBytes } from "./project-files.ts";

/** Reads the tasks that the project's files hold. Each file is read from the disk once. */
export class TaskFiles {
  readonly #reading: TargetReading;

  constructor(
    private readonly root: string,
    hooks: Omit<TargetReading, "read" | "list">,
  ) {
    const list = memoize((folder: string) => (this.#isFolder(folder) ? readdirSync(join(root, folder)) : []));
    this.#reading = { ...hooks, list, read: memoize((path: string) => readProjectBytes(root, path)) };
  }

  /** The tasks of a file or folder, or null if there is no such path. */
  async tasksAt(target: string): Promise<SourceTask[] | null> {
    const path = projectPath(this.root, target);
    try {
      if (!this.#isFolder(path)) return this.#reading.read(path) && readFileTasks(path, this.#reading);
      const { default: glob } = await import("fast-glob");
      const settings = { caseSensitiveMatch: false, followSymbolicLinks: false, ignore: ["**/node_modules/**"] };
      const found = await glob(TASK_FILES, { ...settings, cwd: join(this.root, path) });
      return readFolderTasks(path === "." ? "" : path, found, this.#reading);
    } catch (error) {
      throw error instanceof SourceError ? new TeamError(error.code, error.message) : error;
    }
  }

  /** Whether a file that is no target has work left. One that cannot be read may have. */
  readonly hasOpenTask: (path: string) => boolean = memoize((path: string) => {
    const quiet = { ...this.#reading, warn(): void {} };
    try {
      return (
        quiet.read(path) !== null && !readFileTasks(path, quiet).every((task) => task.done || quiet.isSkipped(task))
      );
    } catch (error) {
      if (error instanceof SourceError) return true;
      throw error;
    }
  });

  #isFolder(path: string): boolean {
    try {
      return statSync(join(this.root, path)).isDirectory();
    } catch {
      return false;
    }
  }
}
