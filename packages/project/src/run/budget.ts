import type { ProgramWorker } from "@squad/programs";
import { givesCost } from "@squad/programs/internal";
import type { Budget } from "@squad/run";
import { RunError } from "@squad/team";

const FACTORS: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

export function parseBudget(text: string): Budget {
  const [, digits, factor = "", unit] = /^(\d*\.?\d+) ?([km]?) ?(usd|tokens?)$/.exec(text.trim().toLowerCase()) ?? [];
  const amount = Number(digits) * (FACTORS[factor] ?? 1);
  if (amount > 0 && Number.isFinite(amount)) return unit === "usd" ? { usd: amount } : { tokens: amount };
  throw new RunError(
    "bad-run-option",
    `The budget ${JSON.stringify(text)} cannot be used. Write it like 5usd, 500ktokens or 2Mtokens.`,
  );
}

/** A budget that nothing counts against would never stop the run. `worker` is null for Squad's own agents. */
export function requireCounted(
  budget: Budget | undefined,
  worker: ProgramWorker | null,
  agents: readonly string[],
): void {
  if (!budget || "tokens" in budget) return;
  const silent = worker ? agents.map(worker.programOf).find((program) => !givesCost(program)) : "Squad's own runtime";
  if (silent)
    throw new RunError(
      "bad-run-option",
      `${silent} gives no cost, so give the budget in tokens, such as --budget 2Mtokens.`,
    );
}
