import { groupBy } from "../collections.ts";

const FEW_WORDS = 50;
const PATH_WORD = /[\p{L}\p{M}\p{N}_./-]{1,1000}/gu;
const REMOVAL = /\b(delet|remov|renam|mov|drop|replac|deprecat)(e|ed|es|ing|al|ion|ped)?s?\b|→|->/i;
const LONGEST_LABEL = 60;

/** Each file with the first line that names it; but for those of which a line, or the label above it, says that they go. */
export function filesThatStay(text: string, files: string[]): [string, number][] {
  if (files.length === 0) return [];
  const byWord = groupBy(files, (file) => wordsOf(file).reduce((a, b) => (b.length > a.length ? b : a), ""));
  // `src/remove.ts` says nothing by its name.
  const remarksIn = (line: string): string =>
    line.replace(PATH_WORD, (word) => (byWord.has(plainWord(word)) ? "" : word));
  const firstLines = new Map<string, number>();
  const going = new Set<string>();
  const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  // Looking for a few words is quicker than taking each line apart.
  const words = byWord.size <= FEW_WORDS ? [...byWord.keys()] : [""];
  let label = "";
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (words.some((word) => line.includes(word))) {
      const goes =
        (label.length < LONGEST_LABEL && REMOVAL.test(label)) || (REMOVAL.test(line) && REMOVAL.test(remarksIn(line)));
      for (const word of new Set(wordsOf(line))) {
        for (const file of byWord.get(word) ?? []) {
          if (file !== word && !line.includes(file)) continue;
          if (!firstLines.has(file)) firstLines.set(file, index + 1);
          if (goes) going.add(file);
        }
      }
    }
    if (isLabel(line)) label = line;
  }
  return files.filter((file) => !going.has(file)).map((file) => [file, firstLines.get(file) ?? 1]);
}

function isLabel(line: string): boolean {
  return line.startsWith("#") || line.startsWith("**") || (line.trimEnd().endsWith(":") && /^\w/.test(line));
}

function wordsOf(text: string): string[] {
  return text.match(PATH_WORD)?.map(plainWord) ?? [];
}

function plainWord(word: string): string {
  const start = word.startsWith("./") ? 2 : word.startsWith("/") ? 1 : 0;
  return word.slice(start, word.endsWith(".") ? -1 : undefined);
}
