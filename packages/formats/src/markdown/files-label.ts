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

// Up to where a label may end, or a remark in brackets begin.
const NEXT_WORD = /[^\p{L}\r\n:(*]{1,20}(\p{L}+)/uy;
const LONGEST_LABEL = 200;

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

/** An offset before whose block no heading or label is one of changes. Finding it is quicker than parsing the text. */
export function firstChangesLabel(text: string): number | null {
  const starts = /(?:files?|where|affected)(?![a-z])/gi;
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    // Most are in a sentence or a path, which the next words show.
    if (!onlyLabelWordsFollow(text, starts.lastIndex)) continue;
    const from = Math.max(0, match.index - LONGEST_LABEL);
    const before = text.slice(from, match.index);
    const lineStart = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1;
    // What is in brackets does not count, and they may have opened on an earlier line.
    const words =
      before
        .slice(lineStart)
        .replace(/^.*\)/, "")
        .match(/\p{L}+/gu) ?? [];
    if (words.slice(lineStart === 0 && from > 0 ? 1 : 0).every(isLabelWord)) return match.index;
  }
  return null;
}

function onlyLabelWordsFollow(text: string, from: number): boolean {
  NEXT_WORD.lastIndex = from;
  for (let word = NEXT_WORD.exec(text); word && word.index < from + LONGEST_LABEL; word = NEXT_WORD.exec(text))
    if (!isLabelWord(word[1] ?? "")) return false;
  return true;
}

function isLabelWord(word: string): boolean {
  const plain = word.toLowerCase();
  return CHANGE_WORDS.has(plain) || ["file", "files", "paths"].includes(plain);
}
