import { readSpec, type SpecContent } from "./read-spec.ts";

const POSSIBLE = /[#|] *(?:- )?\[.\]/;
const HEADING = /^#{1,6} +(?:- )?\[[ ~/!>?-]\](?=[\s*])/gm;
const TABLE_ROW = /^(?:\|.*)?\| *\[ \] *\|/gm;

/** The boxes that are open and not optional, with those in headings and tables: they are work too. */
export function countOpenBoxes(text: string, read?: SpecContent): number {
  const plain = POSSIBLE.test(text) ? text.replace(HEADING, "- [ ]").replace(TABLE_ROW, "- [ ] ") : text;
  return (read && plain === text ? read : readSpec(plain)).boxes.filter((box) => !box.ticked && !box.optional).length;
}
