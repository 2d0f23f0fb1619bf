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

export interface StatusClue extends Clue {
  written: string;
  kind: StatusKind | null;
  /** It is in the front matter. */
  declared: boolean;
}

/** Of a bundle's main parts, one that says that work goes on outranks one that says that it is done. */
export function status({ specs, isBundle }: Subject): StatusClue | null {
  if (!specs.some(({ outline }) => outline.status)) return null;
  const clues = specs.flatMap(({ path, outline }): StatusClue[] => {
    if (!outline.status || (isBundle && !isPart(path))) return [];
    const [written] = outline.status;
    const kind = classifyStatus(written);
    const detail = `${isBundle ? `The status in ${nameOf(path)}` : "Its status"} is "${written}".`;
    const says = kind ? SAYS[kind] : "nothing";
    return [{ signal: "status", says, weight: STRONG, detail, written, kind, declared: outline.declared === true }];
  });
  const ranked = (["live", "reference", "done"] as const).map((says) => clues.find((clue) => clue.says === says));
  return ranked.find(Boolean) ?? clues[0] ?? null;
}
