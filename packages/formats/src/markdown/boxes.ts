import type { Markdown } from "./markdown.ts";

/** A task list item. */
export interface Box {
  /** `[x]` or a tick. Any other sign is open, such as Kiro's `[-]` for work under way. */
  ticked: boolean;
  /** Marked `[ ]*`, or led or ended by "(optional)". */
  optional: boolean;
  text: string;
  line: number;
}

const BOX = /^\s*\[([ xX]|[\p{P}\p{S}](?<![[\]]))\ufe0f?\](\\?\*(?!\S))?(?![([:])[ \t]*([^\r\n]*)/u;
const CALLED_OPTIONAL = /^(?:T?[\d.]+ )?\(optional\)|\(optional\)$/i;

export function readBoxes(markdown: Markdown): Box[] {
  return markdown.find("ListItem").flatMap((item) => {
    const [, mark, star, rest = ""] = BOX.exec(markdown.text.slice(item.firstChild?.to, item.to)) ?? [];
    if (!mark) return [];
    const text = rest.trim();
    return [
      {
        ticked: /[x✓✔✅☑√]/iu.test(mark),
        optional: Boolean(star) || CALLED_OPTIONAL.test(text),
        text,
        line: markdown.lineAt(item.from),
      },
    ];
  });
}
