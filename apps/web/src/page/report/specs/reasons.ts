import { some } from "../../words.ts";
import type { Cleanup, Copy } from "../data.ts";

type Reason = Cleanup["protected"][number]["reason"] | NonNullable<Copy["skipped"]>["reason"];

/** Why a cleanup or a fix leaves a spec where it is. */
export const REASONS: Record<Reason, string> = {
  pattern: "It matches a protected pattern.",
  linked: "A task names it.",
  readme: "It is a README.",
  template: "It is a template.",
  archived: "It is marked as archived.",
  record: "It is standing text, such as a decision or guidance, or is marked keep.",
  unfinished: "It has open boxes, or says that it is under way.",
  referenced: "A file that stays links to it or names it.",
  bundle: "Another file of its bundle stays.",
  "same-directory": "The copies rank the same, so choose by hand.",
  "unknown-directory": "A copy is in a folder that has no rank. Give one with --prefer.",
  "newer-than-kept": "The spare copy differs, and changed after the one that would stay.",
  "keeper-removed": "It is only like a copy that goes.",
  "unknown-encoding": "A copy is not UTF-8, so they may differ more than it seems.",
};

export function keptBecause({ reason, by }: Cleanup["protected"][number]): string {
  return by.length > 0 ? `${REASONS[reason]} It is kept by ${some(by, 5)}.` : REASONS[reason];
}
