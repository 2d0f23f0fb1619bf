import * as v from "valibot";
import { type ListItem, withChildren } from "./list-items.ts";
import type { OrderedList } from "./list-order.ts";
import type { SourceTask } from "./task-source.ts";

const Ids = v.array(
  v.pipe(
    v.union([v.string(), v.number()]),
    v.transform((id) => String(id).replace(/^task |[.*]+$/gi, "")),
  ),
);
const Waves = v.array(
  v.union([
    Ids,
    v.pipe(
      v.object({ tasks: Ids }),
      v.transform(({ tasks }) => tasks),
    ),
  ]),
);
const Graph = v.union([
  Waves,
  v.pipe(
    v.object({ waves: Waves }),
    v.transform(({ waves }) => waves),
  ),
]);

/** Orders the tasks by Kiro's `Task Dependency Graph`. False if the list has none that can be read. */
export function orderByWaves(list: OrderedList): boolean {
  const { items, tasks, isSkipped, warn } = list;
  const waves = readWaves(list);
  if (!waves) return false;
  const named = new Map(waves.flatMap((ids, wave) => ids.map((id) => [id, wave] as const)));
  const waveOf = new Map<SourceTask, number>();
  function place(item: ListItem, inherited: number | undefined): void {
    const own = named.get(item.id) ?? inherited;
    const below = withChildren(item).flatMap(({ id }) => named.get(id) ?? []);
    // A box with steps of its own comes just before the first of its sub-tasks.
    const wave = own ?? (below.length > 0 ? Math.min(...below) - 0.5 : undefined);
    const task = tasks.get(item);
    if (task && wave !== undefined) waveOf.set(task, wave);
    // Sub-tasks of a box that the graph names as a whole keep their sequence.
    for (const [index, child] of item.children.entries()) {
      place(child, own === undefined ? undefined : own + (index + 1) / (4 * item.children.length + 4));
    }
  }
  for (const item of items) place(item, undefined);
  if (waveOf.size === 0) return false;
  const stages = new Map(
    [...new Set(waveOf.values())].sort((a, b) => a - b).map((wave): [number, SourceTask[]] => [wave, []]),
  );
  for (const [task, wave] of waveOf) stages.get(wave)?.push(task);
  let last: string[] = [];
  for (const stage of stages.values()) {
    for (const task of stage) task.after = last;
    const open = stage.filter((task) => !isSkipped(task));
    if (open.length > 0) last = open.map(({ id }) => id);
  }
  // What the graph omits waits for the boxes above it, and holds back only the next that is omitted.
  let above: string[] = [];
  for (const [item, task] of tasks) {
    if (!waveOf.has(task)) task.after = above.slice();
    if (isSkipped(task)) continue;
    if (!waveOf.has(task)) {
      above = [];
      if (!/checkpoint|检查点|チェックポイント|체크포인트|punto de control/i.test(item.title)) {
        warn(item.line, `${item.id} is not in the Task Dependency Graph, so it waits for the boxes above it.`);
      }
    }
    above.push(task.id);
  }
  return true;
}

function readWaves({ text: { lines, headings }, warn }: OrderedList): string[][] | null {
  const start = lines.findIndex((line) => /"waves"\s*:/.test(line));
  const heading =
    start < 0 ? headings.find((each) => each && /^\W*task dependency graph/i.test(each.text)) : headings[start];
  const blocks = (heading?.prose ?? (start < 0 ? [] : lines)).join("\n").split(/^\s*(?:```|~~~).*$/m);
  for (const block of blocks.filter((each) => /^\s*[[{]/.test(each))) {
    try {
      return v.parse(Graph, JSON.parse(block));
    } catch {
      // The warning below covers it.
    }
  }
  if (heading || start >= 0) {
    const shape = '{ "waves": [{ "tasks": ["1.1", "1.2"] }] }';
    warn(
      heading?.line ?? start + 1,
      `This graph is not read, so the list's own order holds. Write it as JSON: ${shape}`,
    );
  }
  return null;
}
