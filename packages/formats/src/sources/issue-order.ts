const REMARK = String.raw`(?: \([^()\n]{0,200}\))?`;
const ISSUE = String.raw`[*_]*(?:issues? )?#\d+[*_]*`;
// "#1 and #2" after the words, or a list of issues below them.
const ISSUES = String.raw`[*_:： ]{0,9}((?:${ISSUE}${REMARK}(?:[,&+/ ]|and)*)+|(?:\s*\n[ \t]*(?:[-*] (?:\[.\] )?)?${ISSUE}[^\n]*)+)`;
const AFFIRMED = String.raw`(?<!(?:not|n't|no longer) )\b`;
const WAITS = new RegExp(
  `${AFFIRMED}(?:depends(?: (?:up)?on)?|dependent on|blocked[ -]by|dependenc(?:y|ies)|requires|prerequisites?)${ISSUES}`,
  "gi",
);
const BLOCKS = new RegExp(`${AFFIRMED}(?:un)?blocks${ISSUES}`, "gi");
const ABOUT_ORDER = /(?<!in)d[eé]pend|blocked|blocker|bloquea|prereq|abhäng|依赖|依存|зависит/i;

/** What an issue's text says of its place among the others. */
export interface IssueOrder {
  waitsFor: number[];
  blocks: number[];
  /** Named on a line about order, in words that are not understood. */
  unclear: number[];
}

/** `url` is the issue's own, which tells a link to its neighbours from one to another repository. */
export function readIssueOrder(body: string, url: string | null): IssueOrder {
  const home = url?.replace(/\d+$/, "");
  const text = body
    .replaceAll("\r", "")
    .replaceAll("\u00a0", " ")
    .replace(/\[(#\d+)\]\([^()\s]*\)/g, "$1")
    .replace(/(https:\/\/\S{1,300}?\/issues\/)(\d+)/g, (link, start, number) => (start === home ? `#${number}` : link));
  const [waitsFor, blocks] = [numbersIn(text, WAITS), numbersIn(text, BLOCKS)];
  const unread = text
    .replace(WAITS, "\n")
    .replace(BLOCKS, "\n")
    .split(/\n|\. /)
    .filter((sentence) => ABOUT_ORDER.test(sentence) && !/\b(?:not|no|none)\b|n't/i.test(sentence))
    .flatMap((sentence) => Array.from(sentence.matchAll(/#(\d+)/g), ([, number]) => Number(number)));
  return { waitsFor, blocks, unclear: [...new Set(unread)] };
}

function numbersIn(text: string, phrase: RegExp): number[] {
  return [...text.matchAll(phrase)].flatMap(([, list = ""]) => {
    const numbers = list.includes("\n") ? /^[^#\n]*#(\d+)/gm : /#(\d+)/g;
    return Array.from(list.matchAll(numbers), ([, number]) => Number(number));
  });
}
