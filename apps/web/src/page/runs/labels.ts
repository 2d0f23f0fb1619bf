import { shortener } from "../words.ts";

export interface Labels {
  /** A task's id, shortened. */
  of(id: string): string;
  /** A text with the ids in it shortened alike. */
  within(text: string): string;
}

export function labelsFor(ids: string[]): Labels {
  const of = shortener(ids);
  const lists = new Set(ids.flatMap((id) => (of(id) === id ? [] : id.slice(0, id.lastIndexOf("#") + 1))));
  const longestFirst = [...lists].sort((a, b) => b.length - a.length);
  return {
    of,
    within: (text) =>
      longestFirst.reduce((short, list) => short.replaceAll(list, () => of(`${list}x`).slice(0, -1)), text),
  };
}
