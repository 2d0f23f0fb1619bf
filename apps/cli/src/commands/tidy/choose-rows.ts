import { cancel, isCancel, multiselect } from "@clack/prompts";
import type { TidyPlan } from "@squad/hygiene";
import { changes, reasonOf } from "./view.ts";

/** Lets a person untick rows, and gives the plan for the rest. Null if they back out. */
export async function chooseRows(plan: TidyPlan, planWithout: (paths: string[]) => Promise<TidyPlan>): Promise<TidyPlan | null> {
  const offered = changes(plan);
  const ticked = await multiselect({
    message: "Untick what should stay. Enter carries out the rest, and Esc changes nothing.",
    options: offered.map((item) => ({
      value: item.path,
      label: printable(`${item.action} ${item.path}`),
      hint: printable(reasonOf(item)),
    })),
    initialValues: offered.map(({ path }) => path),
    required: false,
  });
  if (isCancel(ticked)) {
    cancel("Nothing has changed.");
    return null;
  }
  if (ticked.length === offered.length) return plan;
  const chosen = new Set(ticked);
  // The files may have changed while the person chose, and nothing is done that they did not see.
  return planWithout(plan.items.filter(({ path }) => !chosen.has(path)).map(({ path }) => path), );
}
