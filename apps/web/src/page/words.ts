import type { Finding, SpecRow } from "@squad/hygiene";

export { count, lasting, percent, shortener, some, specCommandOn, squadCommand } from "@squad/words";

const numbers = new Intl.NumberFormat("en");
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const BEYOND_GIT: Record<SpecRow["gitStatus"], string> = {
  tracked: "",
  modified: "uncommitted edits",
  untracked: "not in git",
  ignored: "git-ignored",
  unknown: "not in git",
};

export const RULE_MEANINGS: Partial<Record<Finding["rule"], string>> = {
  "broken-link": "A link leads to no file.",
  "number-clash": "Two specs have one number.",
  duplicate: "Specs are copies of each other.",
  "status-mismatch": "A status disagrees with the task boxes.",
  "missing-file": "A declared file existed and is gone.",
  drift: "Declared files have changed, and the spec has not.",
  finished: "A finished spec is not archived.",
};

export function figure(amount: number): string {
  return numbers.format(amount);
}

export function days(ageDays: number): string {
  return `${ageDays}d`;
}

/** Marks a file that git could not bring back. */
export function beyondGit(status: SpecRow["gitStatus"]): string {
  return BEYOND_GIT[status];
}

/** In the reader's time zone. */
export function when(time: string): string {
  return times.format(new Date(time));
}
