import { applyPlan } from "../apply.ts";
import type { Steps } from "../plan.ts";
import type { Workspace } from "../workspace.ts";
import type { TidyItem, TidyPlan } from "./tidy-plan.ts";

/** An item that was taken out, or set to `keep`, is left alone, and so is all that shares a mended file with it. */
export async function applyTidy(workspace: Workspace, plan: TidyPlan, expect: string | undefined): Promise<TidyPlan> {
  const listed = plan.items.filter(isCarriedOut);
  const list = listed.some(({ action }) => action === "archive") ? "move" : "remove";
  const given: TidyPlan & { move?: TidyItem[]; remove?: TidyItem[] } = { ...plan, [list]: listed };
  const { move, remove, ...applied } = await applyPlan(workspace, given, expect);
  const succeeded = new Set((move ?? remove)?.map(({ path }) => path));
  const done = new Set((plan.steps as Steps).rows.filter((paths) => paths.every((path) => succeeded.has(path))).flat());
  const items = plan.items.map(
    (item): TidyItem => (isCarriedOut(item) && !done.has(item.path) ? { ...item, action: "keep", to: null } : item),
  );
  return { ...applied, items };
}

function isCarriedOut({ action }: TidyItem): boolean {
  return action === "archive" || action === "remove";
}
