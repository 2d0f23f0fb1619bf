import type { WorkUsage } from "@squad/run";

export function tokens(inputTokens: number, outputTokens: number): WorkUsage {
  return { inputTokens, outputTokens, costUsd: null };
}

export function total(parts: Iterable<WorkUsage>): WorkUsage {
  const sum = tokens(0, 0);
  for (const { inputTokens, outputTokens, costUsd } of parts) {
    sum.inputTokens += inputTokens;
    sum.outputTokens += outputTokens;
    if (costUsd !== null) sum.costUsd = (sum.costUsd ?? 0) + costUsd;
  }
  return sum;
}

/** Totals for a whole session, and so for its earlier attempts too. A program gives only some of them that way. */
export interface SessionTotals {
  tokens?: WorkUsage;
  costUsd?: number;
}

/** What one attempt used, and what its session has then been counted for. `own` is what it gave for itself alone. */
export function countAttempt(
  own: WorkUsage | undefined,
  session: SessionTotals,
  before: WorkUsage,
): { usage: WorkUsage | undefined; counted: WorkUsage } {
  const counted = { ...(session.tokens ?? before), costUsd: session.costUsd ?? before.costUsd };
  const usage = session.tokens ? gained(session.tokens, before) : own;
  if (!usage || session.costUsd === undefined) return { usage, counted };
  // An attempt that was stopped gave no cost, and the session's total makes up for it.
  const costUsd = Math.max(usage.costUsd ?? 0, session.costUsd - (before.costUsd ?? 0));
  return { usage: { ...usage, costUsd }, counted };
}

/** Totals that fell were begun afresh by the program, so all of them are new. */
function gained(now: WorkUsage, before: WorkUsage): WorkUsage {
  if (now.inputTokens < before.inputTokens || now.outputTokens < before.outputTokens) return now;
  return tokens(now.inputTokens - before.inputTokens, now.outputTokens - before.outputTokens);
}
