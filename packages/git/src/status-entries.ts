import { fields } from "./run-git.ts";

/** The command whose output `parseStatus` reads. */
export const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };

export interface Status {
  /** `branch` is the short name, or "(detached)". `commit` is null on a branch that has none. */
  head: { branch: string; commit: string | null };
  /** A state is `?` for untracked, `!` for ignored, or a letter each for the index and the file, with `.` for no change. */
  entries: { state: string; path: string }[];
}

export function parseStatus(output: string): Status {
  const status: Status = { head: { branch: "", commit: null }, entries: [] };
  for (const line of fields(output)) {
    const words = line.split(" ");
    const [kind = "", second = "", third = ""] = words;
    const skipped = FIELDS_BEFORE_PATH[kind];
    if (skipped) status.entries.push({ state: skipped > 1 ? second : kind, path: words.slice(skipped).join(" ") });
    else if (second === "branch.head") status.head.branch = third;
    else if (second === "branch.oid" && third !== "(initial)") status.head.commit = third;
  }
  return status;
}
