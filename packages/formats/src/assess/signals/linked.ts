import { type Clue, FAIR, type Subject } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

/** What a README sends its readers to is documentation, whatever it was written as. */
export function linked({ path }: Subject, { linkedFrom }: Surroundings): Clue | null {
  const from = linkedFrom(path);
  return from ? { signal: "linked", says: "reference", weight: FAIR, detail: `${from} links to it.` } : null;
}
