import type { Box } from "../markdown/boxes.ts";
import type { Markdown } from "../markdown/markdown.ts";
import { matchesAtMark } from "../markdown/marks.ts";

const HEADING = /^(#{1,6}) .{0,80}/my;
const OF_CRITERIA =
  /^#+ [\W\d]*((acceptance|success|exit) criteria|definition of done|quality gates|(manual )?(verification|validation|testing)( checklist)?\W*$)/i;

/** Those of the boxes that stand under a heading such as "Acceptance criteria". They check the work, and are no part of it. */
export function criteriaAmong(boxes: Box[], markdown: Markdown): Box[] {
  const sections: { from: number; to: number; level: number }[] = [];
  let open: (typeof sections)[number] | undefined;
  for (const { 0: heading, 1: marks = "", index } of matchesAtMark(markdown.text, "#", HEADING)) {
    if (open && marks.length > open.level) continue;
    if (open) open.to = markdown.lineAt(index);
    const begins = marks.length > 1 && OF_CRITERIA.test(heading);
    open = begins ? { from: markdown.lineAt(index), to: Number.POSITIVE_INFINITY, level: marks.length } : undefined;
    if (open) sections.push(open);
  }
  return boxes.filter((box) => sections.some(({ from, to }) => from < box.line && box.line < to));
}
