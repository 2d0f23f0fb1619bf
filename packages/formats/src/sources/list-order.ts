import { type ListItem, type ListText, withChildren } from "./list-items.ts";
import { readStories, statedTaskOrder } from "./stories.ts";
import type { SourceTask } from "./task-source.ts";
import { bracketedDependencies, markedDependencies, spokenDependencies } from "./task-text.ts";

/** A list whose tasks are being given their order. */
export interface OrderedList {
  text: ListText;
  items: ListItem[];
  /** The items that are tasks, in the list's order. */
  tasks: Map<ListItem, SourceTask>;
  isSkipped(task: SourceTask): boolean;
  warn(line: number, message: string): void;
}

/** A sequence, but for neighbours marked parallel and for user stories, which run side by side. */
export function orderByMarks({ text, items, tasks, isSkipped }: OrderedList, first: string[]): void {
  /** Gives the tasks that whatever comes next must wait for. */
  function addSequence(sequence: ListItem[], after: string[]): string[] {
    let last = after;
    for (const stage of stagesOf(sequence.filter((item) => !item.optional))) {
      const ends = stage.map((item) => addItem(item, last)).filter((end) => end !== last);
      if (ends.length > 0) last = ends.flat();
    }
    return last;
  }

  function addItem(item: ListItem, after: string[]): string[] {
    const task = tasks.get(item);
    if (task) task.after = after;
    return addSequence(item.children, task && !isSkipped(task) ? [task.id] : after);
  }

  const parts = readStories(text, items);
  const ends = new Map<number, string[]>();
  function endsOf(index: number): string[] {
    const part = parts[index];
    const known = ends.get(index);
    if (known || !part) return known ?? [];
    const before = [...new Set(part.after.flatMap(endsOf))];
    ends.set(index, addSequence(part.items, index === 0 || before.length === 0 ? first : before));
    return endsOf(index);
  }
  for (const index of parts.keys()) endsOf(index);
}

function stagesOf(items: ListItem[]): ListItem[][] {
  const stages: ListItem[][] = [];
  for (const [index, item] of items.entries()) {
    const before = items[index - 1];
    if (item.parallel && before?.parallel && before.heading === item.heading) stages.at(-1)?.push(item);
    else stages.push([item]);
  }
  return stages;
}

/** Adds what the tasks, and the list's section on dependencies, say of single tasks. */
export function addStatedDependencies({ text, items, tasks, warn }: OrderedList): void {
  const all = items.flatMap(withChildren);
  const places = new Map(all.map((item, place) => [item.id.toLowerCase(), place]));
  const placeOf = (id: string | undefined): number => places.get(id?.toLowerCase() ?? "") ?? -1;
  const itemsIn = ([from, to = from]: string[]): ListItem[] =>
    placeOf(from) < 0 ? [] : all.slice(placeOf(from), Math.max(placeOf(from), placeOf(to)) + 1);
  const tasksIn = (item: ListItem): SourceTask[] => withChildren(item).flatMap((each) => tasks.get(each) ?? []);
  function wait(item: ListItem, others: ListItem[]): void {
    const ids = others
      .filter((other) => !withChildren(other).includes(item))
      .flatMap(tasksIn)
      .map(({ id }) => id);
    if (ids.length === 0) return;
    for (const task of tasksIn(item)) task.after = [...new Set([...task.after, ...ids.filter((id) => id !== task.id)])];
  }
  // Prose is read less surely than a mark, so it counts only where it cannot make a cycle.
  const earlier = (item: ListItem, ranges: string[][]): ListItem[] =>
    ranges.filter((range) => range.every((id) => placeOf(id) < placeOf(item.id))).flatMap(itemsIn);
  for (const item of all) {
    const marked = markedDependencies(item.text);
    const bracketed = bracketedDependencies(item.title);
    const isBeside = (other: ListItem): boolean =>
      item.parallel &&
      other.line > item.line &&
      tasks.get(other)?.after === tasks.get(item)?.after &&
      tasks.has(other) &&
      !other.text.includes(item.id);
    const later = bracketed.flatMap(itemsIn).filter(isBeside);
    wait(item, [
      ...marked.flatMap(itemsIn),
      ...later,
      ...earlier(item, [...spokenDependencies(item.text), ...bracketed]),
    ]);
    const unknown = marked.flat().find((id) => /^T/i.test(id) && placeOf(id) < 0);
    if (unknown && !item.ticked) warn(item.line, `${item.id} depends on ${unknown}, which is not a task of this list.`);
  }
  for (const { waiting, on } of statedTaskOrder(text)) {
    for (const item of waiting.flatMap(itemsIn)) wait(item, earlier(item, on));
  }
}
