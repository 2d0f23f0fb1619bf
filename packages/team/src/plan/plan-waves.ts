import { memoize } from "@squad/formats/internal";
import { type Entry, indexFiles } from "../files/file-index.ts";
import { TeamError } from "../team-error.ts";
import { findConflicts } from "./conflicts.ts";
import { inOrder } from "./order.ts";
import { measureParallelism } from "./parallelism.ts";
import type { Plan, PlannedTask, TaskToPlan } from "./plan.ts";
import { Timetable } from "./timetable.ts";

export interface WaveOptions {
  /** A wave has at most one task for each. With none, waves have any width. */
  agents?: readonly string[] | undefined;
  /** Gives each task that declares no files a wave to itself. */
  strict?: boolean | undefined;
}

/** What a task waits for. Tasks whose `dependsOn` is one array share it, so that a phase costs no more than its tasks. */
interface Waits {
  nodes: Node[];
  /** The ids among them that cannot be done. */
  blockers: string[] | undefined;
  earliestWave: number | undefined;
  /** How many tasks wait for these and have not passed on their chain yet, and the longest chain that has been. */
  waiting: number;
  chain: number;
}

interface Node {
  id: string;
  task: TaskToPlan;
  index: number;
  waits: Waits;
  entries: Entry[];
  /** The length of the longest chain that starts here. */
  chain: number;
  blocked: boolean;
  wave: number;
}

/** Puts tasks in waves: each after all that it waits for, and none beside one that touches the same files. */
export function planWaves(tasks: readonly TaskToPlan[], { agents = [], strict = false }: WaveOptions = {}): Plan {
  const team = [...new Set(agents)];
  const { nodes, blockers } = linkTasks(tasks);
  // A task's chain is longer than that of any task that waits for it, so this order also respects dependencies.
  const queue = nodes
    .filter((node) => !node.blocked)
    .sort((a, b) => b.chain - a.chain || (a.task.priority ?? 2) - (b.task.priority ?? 2) || a.index - b.index);
  const entries = indexFiles(queue.map(({ task }) => task.files));
  const timetable = new Timetable(team.length || Number.POSITIVE_INFINITY);
  const waves: Node[][] = [];
  // Two tasks that only one agent may do are kept apart as if they shared a file.
  const timeOf = memoize((agent: string): Entry => ({ file: agent, broader: [] }));
  queue.forEach((node, i) => {
    const { waits, task } = node;
    waits.earliestWave ??= waits.nodes.reduce((wave, other) => Math.max(wave, other.wave + 1), 0);
    node.entries = entries[i] ?? [];
    const held = task.reserved && task.agent ? [...node.entries, timeOf(task.agent)] : node.entries;
    node.wave =
      strict && node.entries.length === 0 ? timetable.placeAlone() : timetable.place(held, waits.earliestWave);
    if (node.wave === waves.length) waves.push([]);
    waves[node.wave]?.push(node);
  });
  const planned = waves.flat();
  return {
    waves: assignAgents(waves, team),
    ...findConflicts(planned),
    undeclared: planned.filter((node) => node.entries.length === 0).map(({ id }) => id),
    blocked: blockers.map(({ id }) => id),
    blockers,
    parallelism: measureParallelism(waves, team.length, strict),
  };
}

function linkTasks(tasks: readonly TaskToPlan[]): { nodes: Node[]; blockers: Plan["blockers"] } {
  const shared = new Map<string[], Waits>();
  const nodes = tasks.map((task, index): Node => {
    const waits = shared.get(task.dependsOn) ?? {
      nodes: [],
      blockers: undefined,
      earliestWave: undefined,
      waiting: 0,
      chain: 0,
    };
    shared.set(task.dependsOn, waits);
    waits.waiting++;
    return { id: task.id, task, index, waits, entries: [], chain: 1, blocked: false, wave: 0 };
  });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const twin = byId.size < nodes.length && nodes.find((node) => byId.get(node.id) !== node);
  if (twin) throw new TeamError("bad-input", `Two tasks have the id ${twin.id}. Give each its own.`);
  for (const [ids, waits] of shared) waits.nodes = ids.map((id) => byId.get(id)).filter((other) => other !== undefined);
  const ordered = inOrder(nodes, (node) => node.waits.nodes);
  const blockers: Plan["blockers"] = [];
  for (const node of ordered) {
    const { dependsOn, onHold = null } = node.task;
    node.waits.blockers ??= dependsOn.filter((id) => byId.get(id)?.blocked ?? true);
    node.blocked = onHold !== null || node.waits.blockers.length > 0;
    if (node.blocked) blockers.push({ id: node.id, waitsFor: node.waits.blockers, onHold });
  }
  for (const { waits, blocked, chain } of ordered.reverse()) {
    if (!blocked) waits.chain = Math.max(waits.chain, chain);
    if (--waits.waiting === 0) for (const other of waits.nodes) other.chain = Math.max(other.chain, waits.chain + 1);
  }
  return { nodes, blockers };
}

function assignAgents(waves: Node[][], team: string[]): PlannedTask[][] {
  let turn = 0;
  return waves.map((wave) => {
    const free = new Set(team);
    const reserved = wave.map(({ task: { agent, reserved } }) =>
      reserved && agent && free.delete(agent) ? agent : null,
    );
    const wished = wave.map(({ task: { agent } }, i) => reserved[i] ?? (agent && free.delete(agent) ? agent : null));
    const nextFree = (): string | null => {
      while (free.size > 0) {
        const agent = team[turn++ % team.length] ?? "";
        if (free.delete(agent)) return agent;
      }
      return null;
    };
    return wave.map(({ task: { id, title, files, dependsOn, group = null } }, i) => {
      return { id, title, agent: wished[i] ?? nextFree(), files, dependsOn, group };
    });
  });
}
