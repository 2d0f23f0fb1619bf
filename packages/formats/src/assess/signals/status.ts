import { nameOf } from "@squad/paths";
import { isPart } from "../../conventions/names.ts";
import { type Clue, STRONG, type Subject } from "../signal.ts";
import { classifyStatus, type StatusKind } from "../status.ts";

const SAYS: Record<StatusKind, Clue["says"]> = {
  done: "done",
  dropped: "done",
  active: "live",
  waiting: "live",
  standing: "reference",
  draft: "nothing",
};
const RANKS: Clue["says"][] = ["nothing", "done", "reference", "live"];

export interface StatusClue extends Clue {
  written: string;
  kind: StatusKind | null;
  /** It is in the front matter. */
  declared: boolean;
}

/** Of a bundle's main parts, one that says that work goes on outranks one that says that it is done. */
export function status({ specs, isBundle }: Subject): StatusClue | null {
  let best: StatusClue | null = null;
  for (const { path, outline } of specs) {
    if (!outline.status || (isBundle && !isPart(path))) continue;
    const written = outline.status[0];
    const kind = classifyStatus(written);
    const says = kind ? SAYS[kind] : "nothing";
    if (best && RANKS.indexOf(says) <= RANKS.indexOf(best.says)) continue;
    const detail = `${isBundle ? `The status in ${nameOf(path)}` : "Its status"} is "${written}".`;
    best = { signal: "status", says, weight: STRONG, detail, written, kind, declared: outline.declared === true };
  }
  return best;
}
