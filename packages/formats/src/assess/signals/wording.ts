import { type Clue, STRONG, type Subject } from "../signal.ts";

export function wording({ specs }: Subject): Clue | null {
  const recounts = specs[0]?.outline.recounts;
  if (!recounts) return null;
  const detail = `It reads like an account of one job: ${recounts.join(", ")}.`;
  return { signal: "wording", says: "report", weight: Math.min(recounts.length, STRONG), detail };
}
