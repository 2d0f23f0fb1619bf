import type { RunLeftovers } from "@squad/project";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, quiet, strong } from "../../output/blocks.ts";
import { showOrApply } from "../../show-or-apply.ts";

export const clean: Handler<ApplyOptions> = async (invocation) => {
  const project = await invocation.project();
  const plan = await project.planRunClean();
  const isEmpty = plan.runs.every(
    ({ worktrees, logs, branches }) => worktrees.length + logs.length + branches.length === 0,
  );
  const view = (verb: string): Block[] => [
    ...plan.runs.flatMap((run) => runView(run, verb)),
    ...(isEmpty ? ["No ended run has left anything to remove."] : []),
  ];
  return showOrApply(invocation, {
    show: async () => ({ data: plan, view: () => view("remove"), isEmpty }),
    apply: async (expect) => ({
      ...(await project.cleanRuns(plan, { expect })),
      data: plan,
      view: () => view("removed"),
      failed: [],
    }),
  });
};

function runView({ run, worktrees, logs, branches, kept }: RunLeftovers, verb: string): Block[] {
  const going = [
    ...branches.map(({ name }) => `the branch ${name}`),
    ...worktrees.map((top) => `the worktree ${top}`),
    ...(logs.length > 0 ? [count(logs.length, "log or prompt", "logs and prompts")] : []),
  ];
  return [
    strong(run),
    ...going.map((what) => `  ${verb} ${what}`),
    ...kept.map(({ name, reason }) => quiet(`  keep ${name}: ${reason}`)),
  ];
}
