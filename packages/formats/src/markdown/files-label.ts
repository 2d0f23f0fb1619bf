import { placesOfMark } from "./marks.ts";

const words = (text: string): Set<string> => new Set(text.split(" "));

// A label made only of these words, "file" or "files" among them, introduces files that the work changes.
const CHANGE_WORDS = words(
  "add added additions affected all and are be change changed changes clean code core create created critical delete " +
    "deleted edit edited entirely existing expected fix impacted implementation in involved key layout likely list " +
    "location locations main map modifications modified modify move moved need needed needing new of or organize plan " +
    "planned primary refactor refactored remove removed rename renamed requiring scope source structure summary target " +
    "test tests that the to touch touched update updated updates where will write",
);
const READING_WORDS = words(
  "analysed analyzed background check consulted context examine examined inspect investigate investigated read reading " +
    "reference referenced references related relevant review reviewed see unchanged untouched",
);
const OTHER_CHANGE_LABELS = words("where+to+modify where+to+change affected+code affected+paths");

const GAP = String.raw`[^a-z\r\n)]`;
const LABEL_WORD = `(?:${[...CHANGE_WORDS, "files?", "paths"].join("|")})`;
// Only such words, from the start of a line or the end of a remark in brackets, to where a label may end.
const IN_A_LABEL = new RegExp(
  String.raw`(?=files?|where|ffected)(?<=(?:^|[\r\n)])${GAP}*(?:${LABEL_WORD}${GAP}+){0,7}a?)(?:files?|where|ffected)` +
    String.raw`(?:[^a-z\r\n:(*]+${LABEL_WORD}){0,7}[^a-z\r\n:(*]*(?:[\r\n:(*]|$)`,
  "iy",
);
// The rarer the first letter, the quicker the search: so "affected" is found by its second.
const LABEL_MARKS = ["file", "ffec", "F", "where", "W"];

/** A quick look: false only if no label in the text can be one of changes. */
export function mayIntroduceChanges(text: string): boolean {
  return /file|where|affected/i.test(text);
}

/** What a heading or label says of the paths under it: that they change, that they are only read, or nothing. */
export function classifyLabel(label: string): "changes" | "reading" | null {
  if (!label) return null;
  const plain = label.toLowerCase().replace(/\([^()]*\)/g, "");
  const parts = plain.match(/\p{L}+/gu) ?? [];
  if (parts.length > 7) return null;
  if (parts.some((word) => READING_WORDS.has(word)) || /\b(not?|don't) (\w+ )?(change|modif|touch|edit)/.test(plain))
    return "reading";
  if (OTHER_CHANGE_LABELS.has(parts.join("+"))) return "changes";
  const others = parts.filter((word) => word !== "file" && word !== "files");
  return others.length < parts.length && others.every((word) => CHANGE_WORDS.has(word)) ? "changes" : null;
}

/** Every heading or label of changes holds one of these. Finding them is quicker than parsing the text. */
export function placesOfChangesLabels(text: string): number[] {
  return LABEL_MARKS.flatMap((mark) => placesOfMark(text, mark, IN_A_LABEL));
}
