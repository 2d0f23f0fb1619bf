import type { RunLeftovers } from "@squad/project";
import type { Handler } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, good, quiet, strong } from "../../output/blocks.ts";
import { howToApply, howToUndo } from "../../output/plan-lines.ts";
import { count } from "../../output/words.ts";

export const clean: Handler<ApplyOptions> = async ({ options, typed, project: open }) => {
  const project = await open();
  const plan = await project.planRunClean();
  const shown = plan.runs.flatMap((run) => runView(run, options.apply ? "removed" : "remove"));
  const hasWork = plan.runs.some(({ worktrees, logs, branches }) => worktrees.length + logs.length + branches.length > 0);
  const nothing = "No ended run has left anything to remove.";
  if (!options.apply) {
    return { data: { ...plan, applied: false }, view: () => [...shown, ...(hasWork ? howToApply(typed, plan.planId) : [nothing])] };
  }
  const { operation } = await project.cleanRuns(plan, { expect: options.expect });
  return { data: { ...plan, applied: true, operation }, view: () => [...shown, hasWork ? good("Cleaned up.") : nothing, ...howToUndo(operation)] };
};

function runView({ run, worktrees, logs, branches, kept }: RunLeftovers, verb: string): Block[] {
  const going = [
    ...branches.map(({ name }) => `the branch ${name}`),
    ...worktrees.map((top) => `the worktree ${top}`),
    ...(logs.length > 0 ? [count(logs.length, "log or prompt", "logs and prompts")] : []),
  ];
  return [strong(run), ...going.map((what) => `  ${verb} ${what}`), ...kept.map(({ name, reason }) => quiet(`  keep ${name}: ${reason}`)), ""];
}
