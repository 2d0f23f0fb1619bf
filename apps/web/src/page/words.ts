import type { SpecRow } from "@squad/hygiene";
import type { WorkUsage } from "@squad/run";
import { pathArgument, squadCommand } from "@squad/words";

export { count, lasting, percent, shortener, some, specCommandOn, squadCommand } from "@squad/words";

const numbers = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const BEYOND_GIT: Record<SpecRow["gitStatus"], string> = {
  tracked: "",
  modified: "uncommitted edits",
  untracked: "not in git",
  ignored: "git-ignored",
  unknown: "not in git",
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
export function when(time: string | number): string {
  return times.format(new Date(time));
}

export function resumeCommand(targets: string[]): string {
  return squadCommand("team", "run", ...targets.map(pathArgument), "--resume");
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
}

/** Null where the agent's program gives no cost. */
export function cost(dollars: number | null | undefined): string | null {
  return typeof dollars === "number" ? `$${dollars.toFixed(2)}` : null;
}

export function tokens(usage: WorkUsage | null): string | null {
  return usage && rounded.format(usage.inputTokens + usage.outputTokens);
}
