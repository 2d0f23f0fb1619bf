import { lineStartsOf } from "../markdown/markdown.ts";
import type { Mark } from "./task-source.ts";

const BOX = /\[(?:[ \t\u00a0]{0,3}| ?[^[\]\r\n]\ufe0f? ?)\]/u;
const BOX_CELL = /(?<=\| *)\[[ xX]\](?= *\|)/;

/** The inside of the box on each of these lines. It is ticked as the list's first tick is, or else with `usual`. */
export function boxMarks(
  path: string,
  text: string,
  boxes: { key: string; line: number; tick: boolean }[],
  usual: string = "x",
): Mark[] {
  const starts = lineStartsOf(text);
  const sign = /^[ \t]*[-*+] ?\[([xX])\]/m.exec(text)?.[1] ?? usual;
  return boxes.flatMap(({ key, line, tick }) => {
    const written = text.slice(starts[line - 1], starts[line]);
    const box = (written.startsWith("|") ? BOX_CELL : BOX).exec(written);
    if (!box) return [];
    const start = (starts[line - 1] ?? 0) + box.index + 1;
    return { path, key, start, end: start + box[0].length - 2, done: tick ? sign : null };
  });
}
