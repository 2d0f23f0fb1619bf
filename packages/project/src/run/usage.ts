import type { Usage } from "@squad/runtime";
import type { RunView } from "@squad/team";

type ProgramUsage = Usage & { costUsd: number | null };

/** What agent programs used in these runs, by agent and program. Squad's own agents keep their own count. */
export function usageOfPrograms(runs: readonly RunView[]): ProgramUsage[] {
  const rows = new Map<string, ProgramUsage>();
  for (const { name: agent, program: model, calls, usage } of runs.flatMap(({ state }) => state.spenders)) {
    if (model === "") continue;
    const key = JSON.stringify([agent, model]);
    const none = { calls: 0, inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, durationMs: 0, costUsd: null };
    const row = rows.get(key) ?? { agent, model, ...none };
    rows.set(key, row);
    row.calls += calls;
    row.inputTokens += usage.inputTokens;
    row.outputTokens += usage.outputTokens;
    if (usage.costUsd !== null) row.costUsd = (row.costUsd ?? 0) + usage.costUsd;
  }
  return [...rows.values()];
}
