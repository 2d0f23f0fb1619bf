import { cancel, isCancel, multiselect } from "@clack/prompts";
import type { TidyPlan } from "@squad/hygiene";
import { printable } from "../../output/printable.ts";
import { changes, reasonOf } from "./view.ts";

/** Lets a person untick rows, and gives the plan for the rest. Null if they back out. */
export async function chooseRows(
  plan: TidyPlan,
  planWithout: (paths: string[]) => Promise<TidyPlan>,
): Promise<TidyPlan | null> {
  const offered = changes(plan);
  // Ctrl-D closes the input with no answer, and Node would then exit with the cursor hidden.
  const closed = new AbortController();
  process.once("beforeExit", () => closed.abort());
  const ticked = await multiselect({
    signal: closed.signal,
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
  const rest = await planWithout(offered.map(({ path }) => path).filter((path) => !chosen.has(path)));
  // The files may have changed while the person chose, and nothing is done that they did not see.
  const seen = new Set(offered.map(({ action, path }) => `${action} ${path}`));
  const unseen = new Set(changes(rest).filter(({ action, path }) => !seen.has(`${action} ${path}`)));
  return { ...rest, items: rest.items.filter((item) => !unseen.has(item)) };
}
