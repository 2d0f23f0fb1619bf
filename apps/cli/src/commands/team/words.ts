import type { Session } from "@squad/team";
import { some } from "@squad/words";
import { type Block, bad, caution, good, quiet, type Span } from "../../output/blocks.ts";

const TONES: Record<string, (text: string) => Span> = {
  ...Object.fromEntries(["working", "running", "in_progress", "merged", "OK", "PASS"].map((word) => [word, good])),
  ...Object.fromEntries(
    ["stuck", "blocked", "asking", "sent-back", "paused", "interrupted", "medium", "WARN", "UNKNOWN"].map((word) => [
      word,
      caution,
    ]),
  ),
  ...Object.fromEntries(["dead", "failed", "high", "DRIFT", "BLOCK"].map((word) => [word, bad])),
  ...Object.fromEntries(["closed", "stopped", "deferred"].map((word) => [word, quiet])),
};

/** A state, status or verdict in its colour. */
export function toned(word: string): Span {
  return Object.hasOwn(TONES, word) ? (TONES[word]?.(word) ?? word) : word;
}

export function sessionLine(session: Session | null): string {
  if (!session) return "All time (no session)";
  const { id, targets, startedAt, endedAt } = session;
  const toSeconds = (time: string): string => time.replace(/\.\d+Z$/, "Z");
  return `Session ${id} (${some(targets)}): ${toSeconds(startedAt)} to ${endedAt ? toSeconds(endedAt) : "now"}`;
}

/** Labels and their values, without those that have none. */
export function facts(rows: [string, Span | null][]): Block {
  return { rows: rows.flatMap(([label, value]) => (value ? [[quiet(label), value]] : [])) };
}
