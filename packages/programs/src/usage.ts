import type { Usage } from "@squad/run";

export function tokens(inputTokens: number, outputTokens: number): Usage {
  return { inputTokens, outputTokens, costUsd: null };
}

export function total(parts: Iterable<Usage>): Usage {
  const sum = tokens(0, 0);
  for (const { inputTokens, outputTokens, costUsd } of parts) {
    sum.inputTokens += inputTokens;
    sum.outputTokens += outputTokens;
    if (costUsd !== null) sum.costUsd = (sum.costUsd ?? 0) + costUsd;
  }
  return sum;
}

/** What a session's totals have gained. Totals that fell were begun afresh by the program, so all of them are new. */
export function gained(now: Usage, before: Usage): Usage {
  if (now.inputTokens < before.inputTokens || now.outputTokens < before.outputTokens) return now;
  return tokens(now.inputTokens - before.inputTokens, now.outputTokens - before.outputTokens);
}
