import { type Clue, STRONG } from "../signal.ts";
import type { Account } from "../wording.ts";

export function wording({ recounts }: Account): Clue | null {
  if (recounts.length === 0) return null;
  const detail = `It reads like an account of one job: ${recounts.join(", ")}.`;
  return { signal: "wording", says: "report", weight: Math.min(recounts.length, STRONG), detail };
}
