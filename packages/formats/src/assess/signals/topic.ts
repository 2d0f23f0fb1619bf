import { addTo, memoize } from "../../collections.ts";
import { type Age, DAY } from "../age.ts";
import { wordsOf } from "../kind.ts";
import { type Clue, FAIR, type Subject } from "../signal.ts";
import type { Commits, Surroundings } from "../surroundings.ts";
import { topicWords } from "../topic-words.ts";

const NO_CODE = /\.(md|markdown|txt|png|jpe?g|svg|pdf)$|(^|\/)\.?(docs?|specs|plans|planning|tracks)\//i;
const WITHIN = 21 * DAY;
const FEWEST_WORDS = 2;

/** Makes the signal for a plan that names no files: did code with the words of its own name appear after it? */
export function topicFiles(
  { times, files }: Commits,
  { exists, isInSpecFolder }: Surroundings,
): (subject: Subject, age: Age) => Clue | null {
  const index = memoize(() => {
    const byWord = new Map<string, string[]>();
    for (const path of files.keys()) {
      if (NO_CODE.test(path) || isInSpecFolder(path)) continue;
      for (const word of topicWords(path)) addTo(byWord, word, path);
    }
    return byWord;
  });
  return ({ path }, { created }) => {
    const words = topicWords(wordsOf(path));
    if (words.length < FEWEST_WORDS || created === times.length - 1) return null;
    const shared = new Map<string, number>();
    for (const file of words.flatMap((word) => index(null).get(word) ?? []))
      shared.set(file, (shared.get(file) ?? 0) + 1);
    const needed = Math.max(FEWEST_WORDS, Math.ceil(words.length * 0.6));
    const alike = [...shared].filter(([, amount]) => amount >= needed).map(([file]) => file);
    const bornAt = (file: string): number => files.get(file)?.created ?? times.length;
    // If such code was there before, the plan is about changing it, and a new file beside it shows nothing.
    if (alike.some((file) => bornAt(file) > created)) return null;
    const found = alike.find((file) => (times[bornAt(file)] ?? 0) - (times[created] ?? 0) <= WITHIN && exists(file));
    if (!found) return null;
    const detail = `${found} has the words of its name, and was committed with it or soon after.`;
    return { signal: "topic", says: "done", weight: FAIR, detail };
  };
}
