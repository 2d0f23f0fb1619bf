import { type ChangePlan, planId } from "@squad/undo";
import type { Invocation, Outcome } from "./action.ts";
import type { ApplyOptions } from "./options.ts";
import type { Block } from "./output/blocks.ts";
import { showOrApply } from "./show-or-apply.ts";

export interface Presentation {
  /** What `--json` says of the plan. */
  data: object;
  /** What people see of the plan. */
  shown: Block[];
  /** What they see after it, once this many of its items are done. */
  done(items: number): Block[];
}

/** Shows a plan or, with `--apply`, hands it to the trash. */
export async function carryOut(
  invocation: Invocation<ApplyOptions>,
  plan: ChangePlan,
  { data, shown, done }: Presentation,
  { pruneEmptyFolders = false } = {},
): Promise<Outcome> {
  // Opening the trash warns of an interrupted operation, which a preview should show too.
  const trash = await (await invocation.project()).trash();
  const planned = { ...data, planId: planId(plan) };
  return showOrApply(invocation, {
    show: async () => ({ data: planned, view: () => shown, isEmpty: plan.items.length === 0 }),
    apply: async (expect) => {
      const { operation, items } = await trash.apply(plan, { expect, pruneEmptyFolders });
      const failed = items.filter((item) => item.status === "failed");
      const summary = failed.length < items.length ? ["", ...done(items.length - failed.length)] : [];
      return { data: { ...planned, failed }, view: () => [...shown, ...summary], operation, failed };
    },
  });
}
