import { plainWords, wordsOf } from "../kind.ts";
import { type Clue, FAIR, STRONG, type Subject } from "../signal.ts";
import { isForReaders, standsOut } from "./report-name.ts";

/** Whatever it is called, a file that opens by saying that the job is over was written to say so. */
export function announcement({ path, specs }: Subject, name: Clue | null): Clue | null {
  const { title, outline } = specs[0] ?? {};
  if (!outline?.announces || isForReaders(`${wordsOf(path)} ${plainWords(title ?? "")}`)) return null;
  const weight = !name && standsOut(path) ? STRONG : FAIR;
  return { signal: "opening", says: "report", weight, detail: `It opens with "${outline.announces}".` };
}
