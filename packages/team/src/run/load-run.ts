import { memoize, type SourceTask } from "@squad/formats/internal";
import type { Branches } from "@squad/git";
import { type RunState, type TaskDefinition, taskOf } from "@squad/run";
import { someOf } from "@squad/run/internal";
import { overlapsWith, readClaims } from "../files/claimed-files.ts";
import { declaredFiles, isListTask } from "../files/project-files.ts";
import type { TeamOptions } from "../options.ts";
import type { LoadedTargets } from "../plan/load-targets.ts";
import { planTargets } from "../plan/plan-targets.ts";
import { BRANCH_FOLDER, keyOf } from "./names.ts";
import { RunError } from "./run-error.ts";

export interface LoadedRun {
  /** The open tasks, in the order of their sources. */
  tasks: Omit<TaskDefinition, "key">[];
  fromFiles: ReadonlyMap<string, SourceTask>;
  /** The closed tasks that `tasks` build on, with the commits that closed them. */
  prerequisites: { id: string; commit: string }[];
  /** Tasks outside the run that are claimed, and share files with it. */
  rivals: string[];
  warnings: string[];
}

export interface LoadOptions {
  agents: readonly string[] | undefined;
  /** A routed task waits for its agent. */
  routesBind: boolean;
}

/** Plans the targets, and adds what a run needs to know of each task. It changes nothing. */
export async function loadRun(
  options: TeamOptions,
  targets: string[],
  { agents, routesBind }: LoadOptions,
): Promise<LoadedRun> {
  const { plan, loaded } = await planTargets(options, targets, { agents });
  const route = await options.router?.();
  const claims = await options.store.read((reader) => readClaims(reader, declaredFiles(options)));
  const fromFiles = new Map(loaded.fromFiles.map((task) => [task.id, task]));
  const holds = new Map(
    plan.blockers.map(({ id, waitsFor, onHold }) => [
      id,
      onHold ? `It is ${onHold}.` : `It waits for ${someOf(waitsFor)}.`,
    ]),
  );
  const ids = new Set(loaded.tasks.map(({ id }) => id));
  const inRun = memoize((others: string[]) => others.filter((other) => ids.has(other)));
  const tasks = loaded.tasks.map(({ id, title, files, dependsOn, priority = 2 }): LoadedRun["tasks"][number] => {
    const { labels = [], status, assignee = null } = loaded.records.get(id) ?? {};
    const routedTo = route?.([title, ...labels].join(" ")) ?? null;
    return {
      ...{ id, title, files, priority },
      dependsOn: inRun(dependsOn),
      group: groupOf(loaded, id, fromFiles.get(id)),
      preferredAgent: assignee ?? routedTo,
      routed: assignee === null ? routesBind && routedTo !== null : status === "open",
      hold: holds.get(id) ?? null,
    };
  });
  const runnable = tasks.filter(({ hold }) => hold === null);
  return {
    tasks,
    fromFiles,
    prerequisites: closedPrerequisites(loaded, runnable),
    rivals: overlapsWith(
      claims.filter(({ task }) => !ids.has(task)),
      runnable.flatMap(({ files }) => files),
    ).map(({ task }) => task),
    warnings: loaded.warnings.map(({ path, line, message }) => `${path}:${line}: ${message}`),
  };
}

/** A list with no headings is one group, and so is an epic. */
function groupOf(loaded: LoadedTargets, id: string, fromFile: SourceTask | undefined): string | null {
  if (!fromFile) return loaded.graph.parentsOf(id)[0] ?? null;
  return fromFile.group ?? (isListTask(fromFile) ? fromFile.spec : null);
}

/** A task that the run knows keeps its key. */
export function withKeys(run: RunState, tasks: LoadedRun["tasks"]): TaskDefinition[] {
  let used = run.keysUsed;
  return tasks.map((task) => ({ ...task, key: taskOf(run, task.id)?.key ?? keyOf(task.id, ++used) }));
}

/** The nearest ones only: a commit that is there brings along those that it built on. */
function closedPrerequisites(loaded: LoadedTargets, tasks: LoadedRun["tasks"]): LoadedRun["prerequisites"] {
  if (![...loaded.records.values()].some(({ commit }) => commit)) return [];
  const { graph, fromFiles } = loaded;
  // A tick in the user's own checkout shows that the work has arrived, even by a squash.
  const ticked = new Set(fromFiles.filter(({ done }) => done).map(({ id }) => id));
  const found: LoadedRun["prerequisites"] = [];
  const reached = new Set(tasks.map(({ id }) => id));
  for (const id of reached) {
    const { commit } = graph.tasks.get(id) ?? {};
    if (commit && !ticked.has(id)) found.push({ id, commit });
    else for (const other of graph.prerequisitesOf(id, { finished: true })) reached.add(other.id);
  }
  return found;
}

/** `place` names `start` for people. */
export async function refuseMissingWork(
  branches: Branches,
  { prerequisites }: LoadedRun,
  start: string,
  place: string,
): Promise<void> {
  for (const { id, commit } of prerequisites) {
    if (await branches.isAncestor(commit, start)) continue;
    const holders = await branches.list(BRANCH_FOLDER, commit).catch(() => []);
    const source = holders.find((branch) => !branch.includes("--")) ?? commit;
    throw new RunError(
      "prerequisite-not-merged",
      `The tasks build on ${id}, whose commit ${commit.slice(0, 12)} is not in ${place}. Merge it first: git merge ${source}\n` +
        "To go on with that run instead, add --resume. If the work came in by a squash or rebase, reopen and close the task.",
    );
  }
}
