import type { Markdown } from "./markdown.ts";
import { placesOfMark } from "./marks.ts";

/** A task list item. */
export interface Box {
  /** `[x]` or a tick. Any other sign is open, such as Kiro's `[-]` for work under way, and so is `[]`. */
  ticked: boolean;
  /** Marked `[ ]*`, starred after its id, led or ended by "(optional)", or struck out. */
  optional: boolean;
  text: string;
  line: number;
}

const BOX =
  /^\s*\[([ \u00a0]? {0,2}|[ \u00a0]?[xX] ?|[\p{P}\p{S}](?<![[\]]))\ufe0f?\](\\?\*(?!\S))?(?![([:])[ \t]*([^\r\n]*)/u;
// Markdown sees no list item in `-[ ]`, or where pasted text has a no-break space after the bullet.
const TIGHT_BULLET = /^[ \t\u00a0]*[-*+]\u00a0*(?=\[[ xX\u00a0]?\](?:\*?\s|$))/gm;
const AFTER_BULLET = /\[(?=.{0,5}\])(?<=[-*+.)]\s*\[)/y;
const AT_MARGIN = /(?<=(?:^|[\r\n]) {0,3}[-*+] )/y;
const ID = String.raw`(?:[A-Z]{1,5}-?)?\d[\w.]*`;
const CALLED_OPTIONAL = /^(?:T?[\d.]+ )?\(optional\)|\(optional\)$/i;
const STARRED_ID = new RegExp(String.raw`^${ID}\\?\*\s`, "i");
const STRUCK_ID = new RegExp(`^[*_]*~~[*_[]*${ID}[^~]*~~`);
// Struck words that plain words follow are a rewording. A remark that follows them says why the task is dropped.
const STRUCK_TEXT = new RegExp(
  String.raw`^(?:[*_]*${ID}[*_:]* +)?(?:\[\w+\] *)*[*_]*~~[^~]+~~[*_ ]*` +
    String.raw`(?:$|[^\p{L}\p{N}\x60 ]|N/A|not |no longer|(?:remov|dropp|skipp|cancell?|deferr|supersed|mov|descop)ed|obsolete)`,
  "iu",
);

/** Whether it is work still to do. */
export function isOpen({ ticked, optional }: Box): boolean {
  return !ticked && !optional;
}

/** In order. Every box starts at one, though some are in code or a sentence. */
export function placesOfBoxes(text: string, bodyStart: number): number[] {
  return placesOfMark(text, "[", AFTER_BULLET).filter((at) => at >= bodyStart);
}

/** Outside code and HTML, a bullet at the margin starts a list item whatever is around it. */
export function isAtMargin(text: string, place: number): boolean {
  AT_MARGIN.lastIndex = place;
  return AT_MARGIN.test(text);
}

export function readBoxes(markdown: Markdown, places: number[]): Box[] {
  const { text } = markdown;
  const isTight = places.some((at) => "-*+\u00a0".includes(text.charAt(at - 1)));
  const boxes: Box[] = [];
  const add = (afterBullet: number, end: number, bullet = afterBullet): void => {
    const box = boxIn(text.slice(afterBullet, end), markdown.lineAt(bullet));
    if (box) boxes.push(box);
  };
  let next = 0;
  for (const node of markdown.findAt(places, "ListItem", "Filler")) {
    if (node.name === "ListItem") add(node.firstChild?.to ?? node.from, node.to, node.from);
    else {
      for (let at = places[next]; at !== undefined && at < node.to; at = places[++next])
        if (at >= node.from) add(at, text.length);
    }
  }
  if (!isTight) return boxes;
  for (const block of markdown.findAt(places, "Paragraph", "SetextHeading2")) {
    for (const { 0: bullet, index } of markdown.source(block).matchAll(TIGHT_BULLET))
      add(block.from + index + bullet.length, block.to);
  }
  return boxes.sort((a, b) => a.line - b.line);
}

function boxIn(afterBullet: string, line: number): Box | null {
  const [, mark, star, rest = ""] = BOX.exec(afterBullet) ?? [];
  const text = rest.trim();
  if (mark === undefined || (mark === "" && text === "")) return null;
  return { ticked: /[x✓✔✅☑√]/iu.test(mark), optional: Boolean(star) || readsAsOptional(text), text, line };
}

function readsAsOptional(text: string): boolean {
  return (
    (text.includes("(") && CALLED_OPTIONAL.test(text)) ||
    (text.includes("*") && STARRED_ID.test(text)) ||
    (text.includes("~") && (STRUCK_ID.test(text) || STRUCK_TEXT.test(text)))
  );
}
