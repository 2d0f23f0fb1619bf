import type { Bead, TaskRecord } from "@squad/registry";
import { exportBeads, readAllBeads } from "../beads/export.ts";
import { type ImportResult, importBeads } from "../beads/import.ts";
import { declaredFiles } from "../files/project-files.ts";
import type { TeamOptions } from "../options.ts";
import { wholeId } from "../plan/short-ids.ts";
import { type Claim, type ClaimRequest, claimTask } from "./claim.ts";
import { type CloseOptions, closeTask, reopenTask } from "./close.ts";
import { addDependency, addTask, type NewTask, removeDependency, type TaskFields, updateTask } from "./edit.ts";
import { listTasks, showTask, type TaskInFull, type TaskListFilter } from "./queries.ts";
import { describeTask, type Task } from "./task.ts";

/** Wherever a task is named, a short id such as `T3` does, if only one task has it. */
export interface Tasks {
  add(task: NewTask): Promise<Task>;
  /** Changes the given fields. A list replaces the old one. */
  update(id: string, fields: TaskFields): Promise<Task>;
  list(filter?: TaskListFilter): Promise<Task[]>;
  show(id: string): Promise<TaskInFull>;
  /** Makes `id` wait for `on`. A cycle is refused. */
  addDependency(id: string, on: string): Promise<Task>;
  removeDependency(id: string, on: string): Promise<Task>;
  /** Of any number of callers one wins. The others get a `TeamRefusal`. */
  claim(request: ClaimRequest): Promise<Claim>;
  close(id: string, options?: CloseOptions): Promise<Task>;
  /** Makes a closed or claimed task open, and frees the agent that held it. */
  reopen(id: string): Promise<Task>;
  /** Reads a beads file, whole or not at all. */
  import(file: string): Promise<ImportResult>;
  /** The lines of a beads file: every task, and the header and memories that were imported. */
  export(): Promise<Record<string, unknown>[]>;
  /** Every task as a bead, deleted ones too. */
  beads(): Promise<Bead[]>;
}

/** `sync` brings in what changed in the project's beads file, and runs before each call. */
export function tasksOf(options: TeamOptions, sync: () => Promise<void>): Tasks {
  const { store } = options;
  const synced = <T>(call: () => Promise<T>): Promise<T> => sync().then(call);
  const edited = async (call: () => Promise<TaskRecord>): Promise<Task> =>
    describeTask(await synced(call), declaredFiles(options));
  const whole = (id: string): Promise<string> => store.read((reader) => wholeId(reader, id));
  const withParent = async <T extends { parent?: string | undefined }>(fields: T): Promise<T> =>
    fields.parent ? { ...fields, parent: await whole(fields.parent) } : fields;
  const withAfter = async (task: NewTask): Promise<NewTask> =>
    Array.isArray(task.after) ? { ...task, after: await Promise.all(task.after.map(whole)) } : task;
  return {
    add: (task) => edited(async () => addTask(options, await withAfter(await withParent(task)))),
    update: (id, fields) => edited(async () => updateTask(options, await whole(id), await withParent(fields))),
    async list(filter = {}): Promise<Task[]> {
      const tasks = await synced(() => withParent(filter)).then((chosen) =>
        store.read((reader) => listTasks(reader, chosen)),
      );
      const filesOf = declaredFiles(options);
      return tasks.map((task) => describeTask(task, filesOf));
    },
    show: (id) =>
      synced(() => store.read(async (reader) => showTask(reader, await wholeId(reader, id), declaredFiles(options)))),
    addDependency: (id, on) => edited(async () => addDependency(options, await whole(id), await whole(on))),
    removeDependency: (id, on) => edited(async () => removeDependency(options, await whole(id), await whole(on))),
    claim: (request) =>
      synced(async () => claimTask(options, request.id ? { ...request, id: await whole(request.id) } : request)),
    close: (id, closing = {}) => edited(async () => closeTask(options, await whole(id), closing)),
    reopen: (id) => edited(async () => reopenTask(options, await whole(id))),
    import: (file) => synced(() => importBeads(options, file)),
    export: () => synced(() => store.read(exportBeads)),
    beads: () => synced(() => store.read(readAllBeads)),
  };
}
