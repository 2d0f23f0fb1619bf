import type { Link } from "./links.ts";
import { matchesAtMark } from "./marks.ts";

const ENDING = /\.(?:md|markdown)/iy;
const LONGEST = 40;

/**
 * The last word of each Markdown file's name in a text or a path: "plan" for `docs/my-plan.md`. A text can name a file
 * only if they share one. Null where an escape or a wiki's link hides the name. The plain paths of `links` are left
 * out, since a link's target says all that they do.
 */
export function lastWordsOfPages(text: string, links: Link[] = []): string[] | null {
  if (text.includes("[[")) return null;
  const words = new Set<string>();
  const linkEnds = new Set(links.filter((link) => isWrittenPlainly(text, link)).map(({ end }) => end));
  for (const { 0: ending, index } of matchesAtMark(text, ".m", ENDING).concat(matchesAtMark(text, ".M", ENDING))) {
    if (linkEnds.has(index + ending.length)) continue;
    let start = index;
    while (start > index - LONGEST && isLetterOrDigit(text.charCodeAt(start - 1))) start--;
    if (text[start - 1] === "%" || text[start - 1] === "\\") return null;
    words.add(text.slice(start, index).toLowerCase());
  }
  return [...words];
}

export function isPlainPath(path: string): boolean {
  return /^[\w./-]+$/.test(path);
}

function isWrittenPlainly(text: string, { target, start, end }: Link): boolean {
  return isPlainPath(target) && [`](${target})`, `](${target}#`].includes(text.slice(start - 2, end + 1));
}

function isLetterOrDigit(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
}
