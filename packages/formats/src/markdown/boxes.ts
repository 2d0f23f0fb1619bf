import type { Markdown } from "./markdown.ts";

/** A task list item. */
export interface Box {
  /** `[x]` or a tick. Any other sign is open, such as Kiro's `[-]` for work under way, and so is `[]`. */
  ticked: boolean;
  /** Marked `[ ]*`, starred after its id, led or ended by "(optional)", or struck out. */
  optional: boolean;
  text: string;
  line: number;
}

const BOX = /^\s*\[( {0,3}| ?[xX] ?|[\p{P}\p{S}](?<![[\]]))\ufe0f?\](\\?\*(?!\S))?(?![([:])[ \t]*([^\r\n]*)/u;
// Markdown sees no list item in `-[ ]`, or where pasted text has a no-break space after the bullet.
const TIGHT_BULLET = /^[ \t\u00a0]*[-*+]\u00a0*(?=\[[ xX\u00a0]?\](?:\*?\s|$))/gm;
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

export function readBoxes(markdown: Markdown): Box[] {
  const items = markdown
    .findWith(/\[/g, "ListItem")
    .flatMap((item) => boxIn(markdown.text.slice(item.firstChild?.to, item.to), markdown.lineAt(item.from)));
  if (!hasTightBracket(markdown.text) || markdown.text.search(TIGHT_BULLET) < 0) return items;
  const tight = markdown.find("Paragraph", "SetextHeading2").flatMap((block) => {
    const text = markdown.source(block);
    return [...text.matchAll(TIGHT_BULLET)].flatMap(({ 0: bullet, index }) =>
      boxIn(text.slice(index + bullet.length), markdown.lineAt(block.from + index)),
    );
  });
  return [...items, ...tight].sort((a, b) => a.line - b.line);
}

function boxIn(afterBullet: string, line: number): Box[] {
  const [, mark, star, rest = ""] = BOX.exec(afterBullet.replace(/^(\s*\[)\u00a0/, "$1 ")) ?? [];
  const text = rest.trim();
  if (mark === undefined || (mark === "" && text === "")) return [];
  return [{ ticked: /[x✓✔✅☑√]/iu.test(mark), optional: Boolean(star) || readsAsOptional(text), text, line }];
}

function readsAsOptional(text: string): boolean {
  return (
    (text.includes("(") && CALLED_OPTIONAL.test(text)) ||
    (text.includes("*") && STARRED_ID.test(text)) ||
    (text.includes("~") && (STRUCK_ID.test(text) || STRUCK_TEXT.test(text)))
  );
}

function hasTightBracket(text: string): boolean {
  for (let at = text.indexOf("[", 1); at > 0; at = text.indexOf("[", at + 1)) {
    if ("-*+\u00a0".includes(text.charAt(at - 1))) return true;
  }
  return false;
}
