import { groupBy } from "@squad/formats/internal";

/** Groups the items that share a key, directly or through others. Order is kept. */
export function connected<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): Item[][] {
  const parents = items.map((_, index) => index);
  const top = (start: number): number => {
    let index = start;
    while (parents[index] !== index) index = parents[index] = parents[parents[index] as number] as number;
    return index;
  };
  const owners = new Map<Key, number>();
  items.forEach((item, index) => {
    for (const key of keysOf(item)) {
      parents[top(owners.get(key) ?? index)] = top(index);
      owners.set(key, index);
    }
  });
  return Array.from(groupBy(items.keys(), top).values(), (indexes) => indexes.map((index) => items[index] as Item));
}
