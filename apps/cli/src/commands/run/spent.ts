import type { Usage } from "@squad/run";

/** "$0.42, 12,300 tokens", or nothing if nothing was reported. */
export function spent(usage: Usage | null): string {
  if (!usage) return "";
  const tokens = `${(usage.inputTokens + usage.outputTokens).toLocaleString("en-US")} tokens`;
  return usage.costUsd === null ? tokens : `$${usage.costUsd.toFixed(2)}, ${tokens}`;
}
