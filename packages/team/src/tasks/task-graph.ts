import type { Dependency, TaskRecord, TeamReader } from "@squad/registry";
import { dottedParent, HOLDING, isClaimed, isEpic, isFinished, isWork } from "./kinds.ts";

interface Node {
  task: TaskRecord;
  parents: Node[];
  members: Node[];
  /** `members`: it waits for the other's members, whatever the other's status. */
  waits: { on: Node; members: boolean }[];
  work: TaskRecord[] | undefined;
}

const byPosition = (a: TaskRecord, b: TaskRecord): number => a.position - b.position;
const idOf = ({ task }: Node): string => task.id;

/** Who belongs to whom and who waits for whom. Edges to unknown and deleted tasks count for nothing. */
export class TaskGraph {
  readonly tasks = new Map<string, TaskRecord>();
  readonly #nodes = new Map<string, Node>();

  static async load(reader: TeamReader): Promise<TaskGraph> {
    return new TaskGraph(await reader.tasks(), await reader.dependencies(), reader.now);
  }

  constructor(
    tasks: readonly TaskRecord[],
    dependencies: readonly Dependency[],
    private readonly now: number = Date.now(),
  ) {
    for (const task of tasks) {
      if (task.status === "tombstone") continue;
      this.tasks.set(task.id, task);
      this.#nodes.set(task.id, { task, parents: [], members: [], waits: [], work: undefined });
    }
    const listed: [Node, Node][] = [];
    for (const { task, on: other, type } of dependencies) {
      const node = this.#nodes.get(task);
      const on = this.#nodes.get(other);
      if (!node || !on) continue;
      if (type === "parent-child") join(node, on);
      else if (type === "blocks" && isEpic(node.task) && !isEpic(on.task)) listed.push([node, on]);
      else if (HOLDING.includes(type)) node.waits.push({ on, members: type === "waits-for" });
    }
    for (const node of this.#nodes.values()) {
      const parent = node.parents.length === 0 && this.#nodes.get(dottedParent(node.task.id) ?? "");
      if (parent) join(node, parent);
    }
    // An epic may list its tasks by waiting for them. If both have families of their own, it only waits.
    const memberships = listed.map(([epic, task]) => epic.members.length === 0 || task.parents.length === 0);
    for (const [i, [epic, task]] of listed.entries()) {
      if (memberships[i]) join(task, epic);
      else epic.waits.push({ on: task, members: false });
    }
  }

  parentsOf(id: string): string[] {
    return this.#nodes.get(id)?.parents.map(idOf) ?? [];
  }

  membersOf(id: string): string[] {
    return this.#nodes.get(id)?.members.map(idOf) ?? [];
  }

  /** The work below a task or an epic, at any depth, in the order it was added. */
  workIn(id: string): TaskRecord[] {
    const node = this.#nodes.get(id);
    return node ? workIn(node) : [];
  }

  /** What must be finished first, for the task or for anything it is part of. An epic stands for its work. */
  prerequisitesOf(id: string, { finished = false } = {}): TaskRecord[] {
    const node = this.#nodes.get(id);
    if (!node) return [];
    const lineage = reach(node, "parents");
    const found = new Set<TaskRecord>();
    const add = (task: TaskRecord): void => {
      if (finished || !isFinished(task)) found.add(task);
    };
    const awaitWhole = (on: Node): void => {
      if (!finished && isFinished(on.task)) return;
      if (isEpic(on.task) && workIn(on).length > 0) workIn(on).forEach(add);
      else add(on.task);
    };
    for (const holder of lineage) {
      for (const { on, members } of holder.waits) {
        // A member does not wait for its own epic, and a parent that waits for its members does not hold them up.
        const isOwnEpic = lineage.has(on) && (holder !== node || (on !== node && isEpic(on.task)));
        if (isOwnEpic || (holder !== node && reach(on, "parents").has(holder))) continue;
        if (!members) awaitWhole(on);
        else if (finished || !hasEnoughClosed(holder, on)) on.members.forEach(awaitWhole);
      }
    }
    return [...found].sort(byPosition);
  }

  /** Why a task that is neither claimed nor finished must not start, whatever it waits for: `deferred`, say. */
  holdOn(task: TaskRecord): string | null {
    if (isClaimed(task) || isFinished(task)) return null;
    if (task.status !== "open") return task.status;
    if (task.holds?.deletedAs) return "deleted";
    return this.deferrerOf(task.id) ? "deferred" : null;
  }

  /** The task itself if it is deferred, or else the nearest deferred epic above it. */
  deferrerOf(id: string): TaskRecord | undefined {
    const node = this.#nodes.get(id);
    for (const { task } of node ? reach(node, "parents") : []) {
      if (task.status === "deferred" || (task.holds?.until ?? 0) > this.now) return task;
    }
    return undefined;
  }

  isReady(task: TaskRecord): boolean {
    return task.status === "open" && isWork(task) && !this.holdOn(task) && this.prerequisitesOf(task.id).length === 0;
  }
}

function hasEnoughClosed(waiter: Node, spawner: Node): boolean {
  const oneWillDo = waiter.task.holds?.anyChildOf?.includes(spawner.task.id) ?? false;
  return oneWillDo && spawner.members.some(({ task }) => task.status === "closed");
}

function join(member: Node, parent: Node): void {
  member.parents.push(parent);
  parent.members.push(member);
}

function workIn(node: Node): TaskRecord[] {
  node.work ??= Array.from(reach(node, "members"), ({ task }) => task)
    .slice(1)
    .filter(isWork)
    .sort(byPosition);
  return node.work;
}

/** The node, and then all that it leads to. */
function reach(start: Node, direction: "parents" | "members"): Set<Node> {
  const reached = new Set<Node>().add(start);
  for (const node of reached) for (const next of node[direction]) reached.add(next);
  return reached;
}
