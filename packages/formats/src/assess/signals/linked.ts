import { type Clue, FAIR, STRONG, type Subject, WEAK } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

/** What a README sends its readers to is documentation. Agents list their write-ups there too, so a telling name halves that. */
export function linked({ path }: Subject, { linkedFrom }: Surroundings, name: Clue | null): Clue | null {
  const from = linkedFrom(path);
  const weight = name && name.weight >= STRONG ? WEAK : FAIR;
  return from ? { signal: "linked", says: "reference", weight, detail: `${from} links to it.` } : null;
}
