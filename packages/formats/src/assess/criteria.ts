import type { Box } from "../markdown/boxes.ts";

const HEADING = /^(#{1,6}) /;
const OF_CRITERIA =
  /^#+ [\W\d]*((acceptance|success|exit) criteria|definition of done|quality gates|(manual )?(verification|validation|testing)( checklist)?\W*$)/i;
const HINT = /^#.{0,40}(criteria|of done|gates|verification|validation|testing)/im;

/** Those of the boxes that stand under a heading such as "Acceptance criteria". They check the work, and are no part of it. */
export function criteriaAmong(boxes: Box[], text: string): Box[] {
  if (!HINT.test(text)) return [];
  let level = 0;
  const isInside = text.split(/\r\n?|\n/).map((line) => {
    const depth = HEADING.exec(line)?.[1]?.length;
    if (depth && (level === 0 || depth <= level)) level = depth > 1 && OF_CRITERIA.test(line) ? depth : 0;
    return level > 0;
  });
  return boxes.filter(({ line }) => isInside[line - 1]);
}
