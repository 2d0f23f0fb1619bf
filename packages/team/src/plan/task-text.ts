import { pathsInText } from "@squad/formats";

export const LETTERED_ID = String.raw`T(?:ASK-?|[A-Z]\d|-)?\d+[a-z]?(?:\.\d+)*`;
export const ID = String.raw`(?:${LETTERED_ID}|\d+(?:\.\d+[a-z]?)*)`;

const DEPENDS = /(?:[_*]|^[ \t]*(?:[-*] )?)Depends(?: on)?:([^\n]*)|[[(]depends(?: on)?:? ([^\])\n]{0,1000})[\])]/gim;
const WAITS = new RegExp(
  "(?:depends on|dependenc(?:y|ies)|prerequisites?|blocked by|requires|after)[*_:[ ]{1,9}" +
    String.raw`((?:(?:${LETTERED_ID}|\d+\.\d+)(?![a-z\d])(?: \([^()\n]{0,80}\))?(?:[-–,&+/ ]|and|through|to){0,9}){1,50})`,
  "gi",
);
const ID_OR_RANGE = new RegExp(String.raw`(?<![\w.-])(${ID})(?:\s*(?:-|–|\.\.|through|to)\s*(${ID}))?(?![\w-])`, "gi");
// A label that goes on in lower-case words, as in "Requirements: pin it in a.txt", gives an order and cites nothing.
const CITATION =
  /^[ \t]*(?:[-*][ \t]+)?[_*]*(?:Requirements?|Depends(?: on)?|Leverage|Read(?: first)?|References?)[_*]*:(?![_* ]*[a-z]+ [a-z]+ ).*$/gm;
const BRANCH = /\bbranch:? `[^`.\n]{1,100}`|`[^`.\n]{1,100}` branch\b/gi;
const CITED_PATH =
  /\b(?:per|see|(?<=^|[,.;:\])\d*-] )read(?! \S{1,200} and )|according to|mirroring|(?:specified|described) in|exactly as)\s+\[?`?[\w./-]+`?(?:\]\([^()\s]*\))?/gi;
// These scripts put no space around a path. In code or after a slash, they are part of its name.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`;
const PATH_EDGE = new RegExp(
  String.raw`(\x60[^\x60\n]*\x60|/[\w-]*${UNSPACED}[\p{L}\w-]*)|${UNSPACED}(?=[a-z])|[a-z](?=${UNSPACED})`,
  "giu",
);

/** The paths in a task's line and sub-bullets, but for those that it only cites. */
export function filesInTask(text: string): string[] {
  const changed = text.replace(CITATION, "").replace(CITED_PATH, "").replace(BRANCH, "");
  return pathsInText(changed.replace(PATH_EDGE, (last, name?: string) => name ?? `${last} `));
}

/** From `_Depends: 1.1_` and `[depends on T003]`. */
export function markedDependencies(text: string): string[][] {
  return rangesIn(text, DEPENDS);
}

/** From prose, such as "after T003". */
export function spokenDependencies(text: string): string[][] {
  return rangesIn(text, WAITS);
}

/** The ids and ranges in each list that `lists` captures. */
function rangesIn(text: string, lists: RegExp): string[][] {
  return [...text.matchAll(lists)].flatMap(([, one, other]) => {
    const list = (one ?? other ?? "").replaceAll("_", " ");
    return [...list.matchAll(ID_OR_RANGE)].map(([, from = "", to]) => (to ? [from, to] : [from]));
  });
}
