import { groupBy, matchTaskIds, memoize, type SourceTask } from "@squad/formats/internal";
import type { Dependency, TaskRecord, TeamReader } from "@squad/registry";
import { declaredFiles, isListTask } from "../files/project-files.ts";
import { TaskFiles } from "../files/task-files.ts";
import type { TeamOptions } from "../options.ts";
import { isClaimed, isEpic, isFinished, isWork } from "../tasks/kinds.ts";
import { newTask } from "../tasks/task.ts";
import { TaskGraph } from "../tasks/task-graph.ts";
import { TeamError } from "../team-error.ts";
import type { PlanWarning, TaskToPlan } from "./plan.ts";
import { onlyMatch } from "./short-ids.ts";

export interface LoadedTargets {
  tasks: TaskToPlan[];
  /** The stored tasks, with those that the targets' files hold as they would be stored. */
  records: ReadonlyMap<string, TaskRecord>;
  /** The same with every edge. It is built when first used: two phases of n tasks side by side have n² edges. */
  readonly graph: TaskGraph;
  fromFiles: SourceTask[];
  /** Stored tasks that their list no longer has, marked as deleted. */
  dropped: TaskRecord[];
  warnings: PlanWarning[];
}

/** Finds the tasks that the targets name, and what each of them waits for. It changes nothing. */
export async function loadTargets(
  options: TeamOptions,
  reader: TeamReader,
  targets: readonly string[],
  { all }: { all: boolean },
): Promise<LoadedTargets> {
  const stored = new Map<string, TaskRecord>();
  for (const task of await reader.tasks()) stored.set(task.id, task);
  const warnings = new Map<string, PlanWarning>();
  const files = new TaskFiles(options.root, {
    isSkipped: (task): boolean => !all && (task.done || wasClosed(task, stored.get(task.id))),
    isOneTask: (path): boolean => stored.get(path)?.spec === path && stored.get(path)?.status !== "tombstone",
    warn: (warning): void => void warnings.set(JSON.stringify(warning), warning),
  });
  const { named, inFiles } = await readTargets(files, targets, stored);
  const fromFiles = waitingForWholeLists([...inFiles.values()]);
  let position = await reader.lastPosition();
  for (const task of fromFiles) {
    stored.set(task.id, recordOf(task, stored.get(task.id) ?? newTask(task.id, task.title, ++position, reader.now)));
  }
  const lists = new Set(fromFiles.filter(isListTask).map(({ spec }) => spec));
  const dropped = [...stored.values()]
    .filter((task) => task.status === "open" && lists.has(task.spec ?? "") && isListTask(task) && !inFiles.has(task.id))
    .map((task) => ({ ...task, status: "tombstone" }));
  for (const task of dropped) stored.set(task.id, task);
  const kept = (await reader.dependencies()).filter((edge) => !isFromFile(edge, inFiles, stored));
  const known = new TaskGraph([...stored.values()], kept, reader.now);
  const chosen = new Set([...named.flatMap((id) => workOf(known, id)), ...fromFiles.map(({ id }) => stored.get(id))]);
  const holdsUp = (other: TaskRecord, isDone: boolean): boolean =>
    (all || !isFinished(other)) && (chosen.has(other) || !(isFinished(other) || isDone));
  // Tasks that share one list of prerequisites go on sharing it, which keeps large parallel phases linear.
  const [ofOpen, ofDone] = [false, true].map((isDone) =>
    memoize((after: string[]) =>
      after.flatMap((id) => {
        const other = known.tasks.get(id);
        if (!other) return !stored.has(id) && files.hasOpenTask(id) ? id : [];
        const work = isEpic(other) && known.workIn(id).length > 0 ? known.workIn(id) : [other];
        return work.filter((each) => holdsUp(each, isDone)).map((each) => each.id);
      }),
    ),
  );
  const filesOf = declaredFiles(options);
  const tasks = [...chosen].flatMap((task): TaskToPlan[] => {
    if (!task || (isFinished(task) && !all)) return [];
    const fromFile = inFiles.get(task.id);
    const inStore = known
      .prerequisitesOf(task.id, { finished: all })
      .filter((other) => holdsUp(other, isFinished(task)))
      .map(({ id }) => id);
    const inFile = fromFile && (isFinished(task) ? ofDone : ofOpen)?.(fromFile.after);
    const dependsOn = inFile && inStore.length > 0 ? [...new Set([...inStore, ...inFile])] : (inFile ?? inStore);
    const declared = fromFile && task.files.length === 0 ? fromFile.files : filesOf(task);
    const [onHold, agent] = [all ? null : known.holdOn(task), isClaimed(task) ? task.assignee : null];
    const { id, title, priority } = task;
    return [{ id, title, priority, files: declared, dependsOn, agent, onHold, group: fromFile?.group ?? null }];
  });
  let graph = fromFiles.length === 0 ? known : undefined;
  return {
    tasks,
    records: known.tasks,
    get graph(): TaskGraph {
      graph ??= new TaskGraph([...stored.values()], kept.concat(fromFiles.flatMap(edgesOf)), reader.now);
      return graph;
    },
    fromFiles,
    dropped,
    warnings: [...warnings.values()],
  };
}

/** Sorts the targets into ids of stored tasks, and the tasks that files hold. An id wins over a path, and that over a short id. */
async function readTargets(
  files: TaskFiles,
  targets: readonly string[],
  stored: ReadonlyMap<string, TaskRecord>,
): Promise<{ named: string[]; inFiles: Map<string, SourceTask> }> {
  const named: string[] = [];
  const inFiles = new Map<string, SourceTask>();
  for (const target of targets) {
    if (target === "") throw new TeamError("no-such-target", "A target is empty. Name an epic, a spec or a tasks.md.");
    const task = stored.get(target);
    const isId = task !== undefined && task.status !== "tombstone" && task.spec !== target;
    const found = isId ? null : await files.tasksAt(target);
    for (const each of found ?? []) inFiles.set(each.id, each);
    if (found) continue;
    const live = isId ? [task] : [...stored.values()].filter(({ status }) => status !== "tombstone");
    const id = onlyMatch(
      target,
      matchTaskIds(
        target,
        live.map((each) => each.id),
      ),
    );
    if (id === null) {
      const fix = "Name an epic (squad task list), a spec, a folder of specs or a task list.";
      throw new TeamError("no-such-target", `${target} is neither a task nor a path in the project. ${fix}`);
    }
    named.push(id);
  }
  return { named, inFiles };
}

/** A spec that depends on a list waits for each of its tasks. */
function waitingForWholeLists(tasks: SourceTask[]): SourceTask[] {
  const lists = groupBy(tasks.filter(isListTask), ({ spec }) => spec);
  const opened = memoize((after: string[]) => after.flatMap((id) => lists.get(id)?.map((task) => task.id) ?? id));
  for (const task of tasks) task.after = opened(task.after);
  return tasks;
}

function edgesOf({ id, after }: SourceTask): Dependency[] {
  return after.map((on) => ({ task: id, on, type: "blocks" }));
}

/** Whether an earlier plan read this edge from a file that is now read again. Edges to other tasks were added by hand. */
export function isFromFile(
  { task, on, type }: Dependency,
  inFiles: Pick<Set<string>, "has">,
  tasks: ReadonlyMap<string, TaskRecord>,
): boolean {
  if (type !== "blocks" || !inFiles.has(task)) return false;
  const [source, target] = [tasks.get(task), tasks.get(on)];
  return !target || (source && isListTask(source) ? target.spec === source.spec : target.spec === on);
}

/** A list's ids pass to other tasks when it is rewritten, and the close of one task must not hide another. */
function wasClosed(task: SourceTask, stored: TaskRecord | undefined): boolean {
  return stored?.status === "closed" && (!isListTask(task) || stored.title === task.title);
}

function recordOf(fromFile: SourceTask, base: TaskRecord): TaskRecord {
  const { title, spec, files, done, deferred, priority = base.priority } = fromFile;
  const isNew = base.status === "tombstone" || (base.status === "closed" && !done && !wasClosed(fromFile, base));
  const task = { ...base, title, spec, priority, ...(isNew && { status: "open", assignee: null, commit: null }) };
  // A plain spec's files are read from it each time, so that an edit counts at once.
  task.textFiles = isListTask(task) || fromFile.group !== undefined ? files : [];
  if (deferred !== undefined && ["open", "deferred"].includes(task.status))
    task.status = deferred ? "deferred" : "open";
  return done ? { ...task, status: "closed" } : task;
}

function workOf(graph: TaskGraph, id: string): TaskRecord[] {
  const [task, members] = [graph.tasks.get(id), graph.workIn(id)];
  return task && members.length === 0 && !isEpic(task) && isWork(task) ? [task] : members;
}
