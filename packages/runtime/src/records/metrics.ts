import * as v from "valibot";
import type { TokenUsage } from "../events.ts";
import { StateFile } from "./state-file.ts";

/** The totals of one agent on one model. */
export interface Usage extends TokenUsage {
  agent: string;
  calls: number;
}

const AMOUNTS = ["calls", "inputTokens", "outputTokens", "cacheReadTokens", "durationMs"] as const;
const Row = v.object({ agent: v.string(), model: v.string(), ...v.entriesFromList(AMOUNTS, v.number()) });

function metricsFile(stateFolder: string): StateFile<Usage> {
  return new StateFile(stateFolder, { name: "metrics.json", key: "usage", row: Row, loss: "resets the totals" });
}

/** Ordered by agent, then by model. */
export function readUsage(stateFolder: string): Usage[] {
  return metricsFile(stateFolder).read();
}

export function addUsage(stateFolder: string, usage: Usage[]): Promise<void> {
  return metricsFile(stateFolder).update((stored) => sumUsage([...stored, ...usage]));
}

function sumUsage(usage: Usage[]): Usage[] {
  const totals = new Map<string, Usage>();
  for (const row of usage) {
    const key = `${row.agent}\0${row.model}`;
    const total = totals.get(key);
    if (total) for (const amount of AMOUNTS) total[amount] += row[amount];
    else totals.set(key, { ...row });
  }
  return [...totals].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, total]) => total);
}
