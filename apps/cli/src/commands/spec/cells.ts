import type { SpecRow } from "@squad/hygiene";
import { count } from "@squad/words";
import { type Block, caution } from "../../output/blocks.ts";

const DAY = 86_400_000;

type GitStatus = SpecRow["gitStatus"];

const BEYOND_GIT: Record<GitStatus, string> = {
  tracked: "",
  modified: "uncommitted edits",
  untracked: "not in git",
  ignored: "git-ignored",
  unknown: "not in git",
};

export function days(ageDays: number): string {
  return `${ageDays}d`;
}

export function daysSince(time: string): number {
  return Math.max(0, Math.floor((Date.now() - Date.parse(time)) / DAY));
}

/** Marks a file that git could not bring back. */
export function beyondGit(status: GitStatus): string {
  return BEYOND_GIT[status];
}

export function beyondGitNote(files: { gitStatus: GitStatus }[]): Block[] {
  const marked = files.filter(({ gitStatus }) => gitStatus !== "tracked").length;
  return marked > 0
    ? [caution(`Git could not bring back ${count(marked, "of these", "of these")}. Squad's trash can.`)]
    : [];
}

/** "3 linked, 1 readme", commonest first. */
export function tally(words: string[]): string {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([word, amount]) => count(amount, word, word))
    .join(", ");
}
