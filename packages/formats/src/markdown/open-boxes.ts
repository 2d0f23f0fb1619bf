import { isOpen } from "./boxes.ts";
import { readSpec, type SpecContent } from "./read-spec.ts";

const HEADING = /^#{1,6} +(?:- )?\[[ ~/!>?-]\](?=[\s*])/gm;
const TABLE_ROW = /^(?:\|.*)?\| *\[ \] *\|/gm;

/** The boxes that are open and not optional, with those in headings and tables: they are work too. */
export function countOpenBoxes(text: string, read?: SpecContent): number {
  const plain = hasBoxAfterMark(text) ? text.replace(HEADING, "- [ ]").replace(TABLE_ROW, "- [ ] ") : text;
  return (read && plain === text ? read : readSpec(plain)).boxes.filter(isOpen).length;
}

/** Going from bracket to bracket is many times quicker than either pattern. */
function hasBoxAfterMark(text: string): boolean {
  for (let at = text.indexOf("["); at >= 0; at = text.indexOf("[", at + 1)) {
    if (text[at + 2] !== "]") continue;
    let before = at - 1;
    while (text[before] === " " || text[before] === "-") before--;
    if (text[before] === "#" || text[before] === "|") return true;
  }
  return false;
}
