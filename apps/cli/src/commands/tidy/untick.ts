import { cancel, isCancel, multiselect } from "@clack/prompts";
import type { TidyItem } from "@squad/hygiene";
import { printable } from "../../output/printable.ts";
import { reasonOf } from "./view.ts";

/** Gives the paths that a person unticked, or null if they back out. */
export async function untick(offered: TidyItem[]): Promise<Set<string> | null> {
  // Ctrl-D closes the input with no answer, and Node would then exit with the cursor hidden.
  const closed = new AbortController();
  const abort = (): void => closed.abort();
  process.once("beforeExit", abort);
  const paths = offered.map(({ path }) => path);
  const ticked = await multiselect({
    signal: closed.signal,
    message: "Untick what should stay. Enter carries out the rest, and Esc changes nothing.",
    options: offered.map((item) => ({
      value: item.path,
      label: printable(`${item.action} ${item.path}`),
      hint: printable(reasonOf(item)),
    })),
    initialValues: paths,
    required: false,
  }).finally(() => process.off("beforeExit", abort));
  if (isCancel(ticked)) {
    cancel("Nothing has changed.");
    return null;
  }
  const chosen = new Set(ticked);
  return new Set(paths.filter((path) => !chosen.has(path)));
}
