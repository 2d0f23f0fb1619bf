import { type Clue, FAIR } from "../signal.ts";
import type { Account } from "../wording.ts";

/** An agent heads a feature's manual with "Status: ✅ Implemented" too. Its sections show that it is for readers. */
export function sections({ instructs }: Account): Clue | null {
  if (instructs.length === 0) return null;
  const detail = `It has the sections of a manual: ${instructs.join(", ")}.`;
  return { signal: "sections", says: "nothing", weight: FAIR, detail };
}
