import { type FrontMatter, textOf } from "./front-matter.ts";
import { LONGEST_TITLE, leadingTitle } from "./leading-title.ts";
import { Markdown } from "./markdown.ts";

const POSSIBLE_TITLE = /^\ufeff? {0,3}(#[ \t]|=)/m;

/** The front matter's `title`, else the first level-1 heading outside code. */
export function readTitle(text: string, frontMatter: FrontMatter, bodyStart: number): string | null {
  return (textOf(frontMatter, "title") ?? firstHeading(text, bodyStart))?.slice(0, LONGEST_TITLE) ?? null;
}

function firstHeading(text: string, bodyStart: number): string | null {
  const leading = leadingTitle(text.slice(bodyStart));
  if (leading) return leading;
  if (!POSSIBLE_TITLE.test(text)) return null;
  const markdown = new Markdown(text, bodyStart);
  for (const block of markdown.blocks()) {
    const heading = markdown.heading(block);
    if (heading?.level === 1 && heading.text) return heading.text;
  }
  return null;
}
