import type { Budget } from "@squad/run";
import type { PresentAgent } from "../jobs/agents.ts";

/** What a worker's program reports of its usage. */
export type Reports = (program: string) => "cost" | "tokens" | "nothing";

/** Why an agent must get no task: its work would not count against the budget. Null if it would. */
export function whyUncounted(
  { program }: PresentAgent,
  budget: Budget | null | undefined,
  reports: Reports,
): string | null {
  const reported = reports(program.split(" ")[0] as string);
  if (!budget || reported === "cost" || (reported === "tokens" && "tokens" in budget)) return null;
  return reported === "nothing"
    ? `No task goes to ${program}, as it reports no usage for the budget. Start that worker with --with.`
    : `No task goes to ${program}, as it gives no cost. To use it, give the budget in tokens, such as --budget 2Mtokens.`;
}
