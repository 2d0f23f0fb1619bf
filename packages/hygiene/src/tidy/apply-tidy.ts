import { refuseOtherPlan } from "@squad/undo/internal";
import { applyPlan } from "../apply.ts";
import { archiveSteps } from "../archive/archive-steps.ts";
import { HygieneError } from "../hygiene-error.ts";
import { type FailedFile, type SpecPlan, unapplied } from "../plan.ts";
import type { Workspace } from "../workspace.ts";
import { type Decision, decide, isCarriedOut, situationOf, type TidySteps } from "./plan-tidy.ts";
import type { TidyItem, TidyPlan } from "./tidy-plan.ts";

/** Carries out what the plan lists and what still holds. An item that was taken out, or set to `keep`, is left alone. */
export async function applyTidy(workspace: Workspace, plan: TidyPlan, expect: string | undefined): Promise<TidyPlan> {
  const steps = plan.steps as TidySteps | undefined;
  if (!Array.isArray(steps?.contents))
    throw new HygieneError("unknown-plan", "This is not a plan. Apply what planTidy gave.");
  if (expect !== undefined) refuseOtherPlan(plan.planId, expect);
  const listed = new Map(plan.items.filter(isCarriedOut).map((item) => [item.path, item]));
  const { survey, items, moves, orphans, dependent } = await decideAgain(workspace, steps, listed);
  const { steps: moving, mend, mentions } = archiveSteps(survey, moves, moves.length > 0 ? dependent : []);
  const going = items.filter(isCarriedOut);
  const whole: SpecPlan & { mend: TidyPlan["mend"]; move?: TidyItem[]; remove?: TidyItem[] } = {
    ...unapplied({
      label: "tidy",
      items: [...moving.items, ...orphans.map(({ changes }) => ({ changes }))],
      rows: [...moving.rows, ...orphans.map(({ item }) => [item.path])],
      redirects: moving.redirects,
    }),
    mend,
    [going.some(({ action }) => action === "archive") ? "move" : "remove"]: going,
  };
  const result = await applyPlan(workspace, whole, undefined);

  const done = new Map((result.move ?? result.remove)?.map((item) => [item.path, item]));
  const today = new Map(items.map((item) => [item.path, item]));
  const dropped = [...listed.keys()].flatMap((path): FailedFile[] => {
    const item = today.get(path);
    if (item && isCarriedOut(item)) return [];
    return [{ path, reason: "changed", message: item?.held ?? `${path} has changed since the plan was made.` }];
  });
  return {
    ...plan,
    items: plan.items.map(
      (item) => done.get(item.path) ?? (listed.has(item.path) ? { ...item, action: "keep", to: null } : item),
    ),
    mend: result.mend,
    mentions,
    applied: true,
    operation: result.operation,
    failed: [...dropped, ...result.failed],
  };
}

/** Files may have changed, and what is left out may hold others back, so all is decided once more. */
async function decideAgain(workspace: Workspace, steps: TidySteps, listed: Map<string, TidyItem>): Promise<Decision> {
  const contents = new Map(steps.contents.filter(([path]) => listed.has(path)));
  for (;;) {
    const decision = await decide(
      await situationOf(workspace, steps.wishes),
      steps.wishes,
      (path, content) => contents.has(path) && contents.get(path) === content(),
    );
    const differing = decision.items.filter(isCarriedOut).filter(({ path, action, copyOf }) => {
      const planned = listed.get(path);
      return planned?.action !== action || planned.copyOf !== copyOf;
    });
    if (differing.length === 0) return decision;
    for (const { path } of differing) contents.delete(path);
  }
}
