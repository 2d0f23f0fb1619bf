import type { ArchivePlan, CleanupPlan, DuplicateFixPlan, LinkFixPlan, TidyPlan } from "@squad/hygiene";
import type { ProjectSpecs } from "@squad/project";
import type { Invocation, Outcome } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import type { Block } from "../../output/blocks.ts";
import { type Shown, showOrApply } from "../../show-or-apply.ts";

type SpecPlan = ArchivePlan | CleanupPlan | DuplicateFixPlan | LinkFixPlan | TidyPlan;

/** Shows a plan for specs, or with `--apply` carries it out and shows what was done. */
export function carryOutOnSpecs<Plan extends SpecPlan>(
  invocation: Invocation<ApplyOptions>,
  specs: ProjectSpecs,
  planned: Plan,
  view: (plan: Plan) => Block[],
): Promise<Outcome> {
  const shown = (plan: Plan): Shown => {
    const { steps: _internal, ...data } = plan;
    return { data, view: () => view(plan) };
  };
  return showOrApply(invocation, {
    show: async () => ({ ...shown(planned), isEmpty: isEmpty(planned) }),
    apply: async (expect) => {
      const plan = await specs.apply(planned, { expect });
      return { ...shown(plan), operation: plan.operation, failed: plan.failed };
    },
  });
}

function isEmpty(plan: SpecPlan): boolean {
  if ("items" in plan) return !plan.items.some(({ action }) => action === "archive" || action === "remove");
  return ("move" in plan ? plan.move : "remove" in plan ? plan.remove : plan.mend).length === 0;
}
