import { type Clue, FAIR, type Subject } from "../signal.ts";

/** An agent heads a feature's manual with "Status: ✅ Implemented" too. Its sections show that it is for readers. */
export function sections({ specs }: Subject): Clue | null {
  const instructs = specs[0]?.outline.instructs;
  if (!instructs) return null;
  const detail = `It has the sections of a manual: ${instructs.join(", ")}.`;
  return { signal: "sections", says: "nothing", weight: FAIR, detail };
}
