import type { Dependency, TaskRecord, TeamReader } from "@squad/registry";
import { dottedParent, HOLDING, isEpic, isFinished } from "./kinds.ts";
import { TaskGraph } from "./task-graph.ts";

// Beyond these, reading everything at once is quicker than following edges.
const MOST_TASKS = 5000;
const DEEPEST = 200;

/** Gives a way to get a graph that knows what holds the given tasks up. Of other tasks it may know nothing. */
export function graphsIn(reader: TeamReader): (tasks: TaskRecord[]) => Promise<TaskGraph> {
  let whole: TaskGraph | undefined;
  return async (tasks) => {
    const part = whole ? null : await new Surroundings(reader).of(tasks);
    if (part) return part;
    whole ??= await TaskGraph.load(reader);
    return whole;
  };
}

/** A graph that knows what holds a task up, and all that is in it. */
export async function graphWithMembers(reader: TeamReader, task: TaskRecord): Promise<TaskGraph> {
  return (await new Surroundings(reader).of([task], [task])) ?? TaskGraph.load(reader);
}

/** A graph that knows all that a task and the work in it wait for, through any number of other tasks. */
export async function graphUpstream(reader: TeamReader, task: TaskRecord): Promise<TaskGraph> {
  const surroundings = new Surroundings(reader);
  let graph = await surroundings.of([task], [task]);
  let level = [task, ...(graph?.workIn(task.id) ?? [])];
  const seen = new Set(level.map(({ id }) => id));
  for (let depth = 0; graph && depth < DEEPEST; depth++) {
    const known = graph;
    level = level.flatMap(({ id }) => known.prerequisitesOf(id)).filter(({ id }) => !seen.has(id) && seen.add(id));
    if (level.length === 0) return graph;
    graph = await surroundings.of(level);
  }
  return TaskGraph.load(reader);
}

/** Reads the part of the graph on which some tasks' readiness rests. `TaskGraph` has the rules. */
class Surroundings {
  readonly #tasks = new Map<string, TaskRecord>();
  readonly #edges = new Map<string, Dependency>();
  readonly #climbed = new Set<TaskRecord>();
  readonly #opened = new Set<TaskRecord>();
  /** Epics with children that also wait for tasks. Only their children tell whether those tasks are members. */
  readonly #mixed: TaskRecord[] = [];
  #isTooLarge = false;

  constructor(private readonly reader: TeamReader) {}

  /** Also reads all that is in `opened`. Null if that is too much of the graph. */
  async of(tasks: TaskRecord[], opened: TaskRecord[] = []): Promise<TaskGraph | null> {
    for (const task of tasks) this.#tasks.set(task.id, task);
    await this.#climb(tasks);
    const awaited: TaskRecord[] = [];
    let groups = [...opened];
    for (const { on, type } of this.#edges.values()) {
      const other = this.#tasks.get(on);
      if (!other || !HOLDING.includes(type) || (type !== "waits-for" && isFinished(other))) continue;
      awaited.push(other);
      if (type === "waits-for" || isEpic(other)) groups.push(other);
    }
    await this.#climb(awaited);
    while (groups.length + this.#mixed.length > 0) groups = await this.#open([...groups, ...this.#mixed.splice(0)]);
    return this.#isTooLarge
      ? null
      : new TaskGraph([...this.#tasks.values()], [...this.#edges.values()], this.reader.now);
  }

  /** Reads the tasks' edges, and those of all that they may be part of. */
  async #climb(tasks: TaskRecord[]): Promise<void> {
    for (let level = this.#newIn(this.#climbed, tasks); level.length > 0; ) {
      const own = await this.#edgesOf(level);
      const plain = level.filter((task) => !isEpic(task)).map(({ id }) => id);
      const listing = await this.reader.dependencies({ on: plain, type: "blocks", ofType: "epic" });
      const parents = [
        ...own.filter(({ type }) => type === "parent-child").map(({ on }) => on),
        ...level.flatMap(({ id }) => dottedParent(id) ?? []),
        ...listing.map(({ task }) => task),
      ];
      await this.#read([...own.map(({ on }) => on), ...parents]);
      for (const edge of [...own, ...listing]) this.#edges.set(JSON.stringify([edge.task, edge.on, edge.type]), edge);
      for (const { task, on, type } of own) {
        const [epic, other] = this.#known([task, on]);
        if (type === "blocks" && epic && other && isEpic(epic) && !isEpic(other)) this.#mixed.push(epic);
      }
      level = this.#newIn(this.#climbed, this.#known(parents));
    }
  }

  /** An epic with no children waits for none of the tasks that it lists: they are its members, however many. */
  async #edgesOf(tasks: TaskRecord[]): Promise<Dependency[]> {
    const [lists, others]: [string[], string[]] = [[], []];
    for (const task of tasks) {
      const isList = isEpic(task) && (await this.reader.children([task.id], 1)).length === 0;
      (isList ? lists : others).push(task.id);
    }
    return [
      ...(await this.reader.dependencies({ of: others })),
      ...(await this.reader.dependencies({ of: lists, blockedByType: "epic" })),
    ];
  }

  /** Reads and gives all that may be members of the groups. */
  async #open(groups: TaskRecord[]): Promise<TaskRecord[]> {
    const level = this.#newIn(this.#opened, groups);
    const ids = level.map(({ id }) => id);
    const epics = level.filter(isEpic).map(({ id }) => id);
    const children = await this.reader.children(ids, MOST_TASKS + 1);
    const listed = (await this.reader.dependencies({ of: epics, type: "blocks" })).map(({ on }) => on);
    this.#isTooLarge ||= children.length > MOST_TASKS;
    await this.#read([...children, ...listed]);
    const members = [...this.#known(children), ...this.#known(listed).filter((task) => !isEpic(task))];
    await this.#climb(members);
    return members;
  }

  async #read(ids: string[]): Promise<void> {
    const missing = [...new Set(ids)].filter((id) => !this.#tasks.has(id));
    this.#isTooLarge ||= this.#tasks.size + missing.length > MOST_TASKS;
    if (!this.#isTooLarge) for (const task of await this.reader.tasks({ ids: missing })) this.#tasks.set(task.id, task);
  }

  #known(ids: string[]): TaskRecord[] {
    return ids.flatMap((id) => this.#tasks.get(id) ?? []);
  }

  #newIn(seen: Set<TaskRecord>, tasks: TaskRecord[]): TaskRecord[] {
    return this.#isTooLarge ? [] : tasks.filter((task) => !seen.has(task) && seen.add(task));
  }
}
