import { isTaskList } from "../../conventions/names.ts";
import { type Clue, count, FAIR, STRONG, type Subject, WEAK } from "../signal.ts";

const MOST_CHORES = 4;
const PLAN = /(^|\/)plan\.(md|markdown)$/i;

export interface Tally {
  open: number;
  ticked: number;
  /** They are in a tasks.md, where every open box is a task. */
  inList: boolean;
  nearlyDone: boolean;
  /** How many of the open ones are work still to do: no chore, and no criterion of a plan. */
  work: number;
}

/** A bundle's boxes are in its task list, or else its plan. Those of a checklist beside it are not its work. */
export function tallyBoxes({ specs, isBundle }: Subject): Tally {
  const inList = specs.some(({ path }) => isTaskList(path));
  let open = 0;
  let ticked = 0;
  let chores = 0;
  let criteria = 0;
  for (const { path, outline } of specs) {
    if (isBundle && !(inList ? isTaskList(path) : PLAN.test(path))) continue;
    open += outline.open;
    ticked += outline.ticked;
    chores += outline.chores ?? 0;
    if (!inList) criteria += outline.criteria ?? 0;
  }
  // spec-kit's plan ticks its gates before there is any task.
  if (isBundle && !inList && open === 0) ticked = 0;
  const nearlyDone = open > 0 && open <= Math.min(chores, MOST_CHORES) && ticked > open;
  return { open, ticked, inList, nearlyDone, work: open - chores - criteria };
}

export function boxes({ open, ticked, inList, nearlyDone }: Tally): Clue | null {
  const signal = "boxes";
  if (open + ticked === 0) return null;
  const all = count(open + ticked, "box", "boxes");
  if (open === 0) return { signal, says: "done", weight: STRONG, detail: `Every box is ticked (${ticked}).` };
  if (nearlyDone) {
    return { signal, says: "done", weight: FAIR, detail: `${ticked} of ${all} are ticked, and only chores are left.` };
  }
  if (ticked > 0)
    return { signal, says: "live", weight: FAIR, detail: `${open} of ${all} ${open > 1 ? "are" : "is"} open.` };
  // Many plans are carried out without anyone ticking them.
  return { signal, says: inList ? "live" : "nothing", weight: WEAK, detail: `It has ${all}, and none is ticked.` };
}
