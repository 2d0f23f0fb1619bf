import type { RunState } from "@squad/run";
import { uncostedPrograms } from "@squad/run/internal";
import { dollars, some } from "@squad/words";

/** "12,300 tokens, $0.42", or nothing if nothing was reported. */
export function spent(run: RunState): string {
  const { usage } = run;
  if (!usage) return "";
  const tokens = `${(usage.inputTokens + usage.outputTokens).toLocaleString("en-US")} tokens`;
  if (usage.costUsd === null) return tokens;
  const uncosted = some(uncostedPrograms(run));
  return `${tokens}, ${dollars(usage.costUsd)}${uncosted && ` (no cost from ${uncosted})`}`;
}
