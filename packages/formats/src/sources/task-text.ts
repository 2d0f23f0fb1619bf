import { pathsInText } from "../markdown/paths-in-text.ts";

export const LETTERED_ID = String.raw`T(?:ASK-?|[A-Z]\d|-)?\d+[a-z]?(?:\.\d+)*`;
export const ID = String.raw`(?:${LETTERED_ID}|\d+(?:\.\d+[a-z]?)*)`;

const DEPENDS = /(?:[_*]|^[ \t]*(?:[-*] )?)Depends(?: on)?:([^\n]*)|[[(]depends(?: on)?:? ([^\])\n]{0,1000})[\])]/gim;
const WAITS = new RegExp(
  "(?:depends on|dependenc(?:y|ies)|prerequisites?|blocked by|requires|after)[*_:[ ]{1,9}" +
    String.raw`((?:(?:${LETTERED_ID}|\d+\.\d+)(?![a-z\d])(?: \([^()\n]{0,80}\))?(?:[-–,&+/ ]|and|through|to){0,9}){1,50})`,
  "gi",
);
const ID_OR_RANGE = new RegExp(
  String.raw`(?<![\w.-])(${ID})(?:\s*(?:[-–~～]|\.\.|through|to)\s*(${ID}))?(?![\w-])`,
  "gi",
);
// A label that goes on in lower-case words, as in "Requirements: pin it in a.txt", gives an order and cites nothing.
const CITATION =
  /^[ \t]*(?:[-*][ \t]+)?[_*]*(?:Requirements?|Depends(?: on)?|Leverage|Read(?: first)?|References?)[_*]*:(?![_* ]*[a-z]+ [a-z]+ ).*$/gm;
const BRANCH = /\bbranch:? `[^`.\n]{1,100}`|`[^`.\n]{1,100}` branch\b/gi;
// The folder that a command is run from.
const WORKING_FOLDER =
  /(?<=`[^`\n]{1,200} [^`\n]{1,200}`) (?:from|inside|within) (?:the )?`?[\w./-]+\/(?:`|(?![\w.*]))/g;
const CITED_PATH =
  /\b(?:per|see|(?<=^|[,.;:\])\d*-] )read(?! \S{1,200} and )|according to|mirroring|(?:specified|described) in|exactly as)\s+\[?`?[\w./-]+`?(?:\]\([^()\s]*\))?/gi;
// These scripts put no space around a path. In code or after a slash, they are part of its name.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`;
const PATH_EDGE = new RegExp(
  String.raw`(\x60[^\x60\n]*\x60|/[\w-]*${UNSPACED}[\p{L}\w-]*)|${UNSPACED}(?=[a-z])|[a-z](?=${UNSPACED})`,
  "giu",
);

const NAME = String.raw`\x60?[\w.-]{0,100}(?:\.[a-z]\w*|[a-z]file)\x60?`;
const NAMES_IN_FOLDER = new RegExp(
  String.raw`(?<=^|[\s(])(${NAME}(?:(?:,? and |, )${NAME}){0,20})(?: files?)? (?:in|under|inside|into) (?:the )?` +
    String.raw`(?:\x60([\w.@()[\]/-]*/[\w-]*)\x60|([\w.@()[\]/-]+/)(?=$|[\s,;:)]|\.(?!\w)))`,
  "gm",
);
const BRACKET = /[(（[【]([^()（）[\]【】\n]{1,300})[)）\]】]/g;
const NO_WAIT =
  /\b(?:parallel|independent|alongside|blocks|before|(?:used|needed|required) by|unlike|not|no)\b|并行|並行|並列|병렬/i;
const CITES_A_NUMBER = /req|\b(?:AC|FR|section|version|property)\b|§|需求|要件|요구/i;

/** The paths in a task's line and sub-bullets, but for those that it only cites. */
export function filesInTask(text: string): string[] {
  const changed = text.replace(CITATION, "").replace(CITED_PATH, "").replace(BRANCH, "").replace(WORKING_FOLDER, "");
  const spaced = changed.replace(PATH_EDGE, (last, name?: string) => name ?? `${last} `);
  const paths = pathsInText(spaced.replace(NAMES_IN_FOLDER, withFolder));
  // "Update the README" must meet the `README.md` of another task.
  return [...new Set(paths.map((path) => (/^(README|CHANGELOG)$/.test(path) ? `${path}.md` : path)))];
}

/** The paths in the prose of a longer text. Its code and drawn trees name files that it does not change. */
export function filesInProse(text: string): string[] {
  // `fs/promises` is a module, and `a.ts` is the `src/a.ts` that the text also names.
  const paths = filesInTask(text.replace(/```[\s\S]*?(?:```|$)/g, "")).filter((path) => !/\/[a-z][\w-]*$/.test(path));
  const ends = new Set(paths.flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(index + 1))));
  return paths.filter((path) => !ends.has(path));
}

/** "README.md in api/" is `api/README.md`. */
function withFolder(whole: string, names: string, quoted?: string, bare?: string): string {
  const files = pathsInText(names);
  const folder = (quoted ?? bare ?? "").replace(/\/$/, "");
  return files.length > 0 ? files.map((file) => `\`${folder}/${file}\``).join(" ") : whole;
}

/** From a bracket after a task's first words, in any language: `(依赖 T001)`. */
export function bracketedDependencies(title: string): string[][] {
  return [...title.replace(/^(?:\s*\[[^\]]*\])+/, "").matchAll(BRACKET)].flatMap(([, inside = ""]) => {
    const isId = (id: string): boolean => /^T/i.test(id) || (id.includes(".") && !CITES_A_NUMBER.test(inside));
    return NO_WAIT.test(inside) ? [] : idRanges(inside).filter((range) => range.every(isId));
  });
}

/** The ids in a text. `T001-T004` is `["T001", "T004"]`. */
export function idRanges(text: string): string[][] {
  return [...text.matchAll(ID_OR_RANGE)].map(([, from = "", to]) => (to ? [from, to] : [from]));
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
  return [...text.matchAll(lists)].flatMap(([, one, other]) => idRanges((one ?? other ?? "").replaceAll("_", " ")));
}
