import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "./checkout.ts";
import { stampOf, statOf } from "./disk.ts";
import type { Holding } from "./worktree-record.ts";

// Only the run's own merges label a conflict with a whole commit id.
export const CONFLICT_MARKER = "^>{7,} [0-9a-f]{40}";
const OPEN_CONFLICT = "Squad-Conflict: ";

/** The conflicts without markers that a commit leaves open. They are in its message, and so travel with the branch. */
export function openConflictsIn(message: string): string[] {
  const lines = message.split("\n").filter((line) => line.startsWith(OPEN_CONFLICT));
  return lines.map((line) => decodeURI(line.slice(OPEN_CONFLICT.length)));
}

export function withOpenConflicts(message: string, paths: readonly string[]): string {
  return [message, ...(paths.length > 0 ? [""] : []), ...paths.map((path) => OPEN_CONFLICT + encodeURI(path))].join(
    "\n",
  );
}

export function stillOpen({ top }: Checkout, { conflicts, unmarked }: Holding): string[] {
  const stamps = new Map(conflicts);
  return unmarked.filter((path) => stamps.get(path) === stampOf(join(top, path)));
}

export function lacksMarkers(file: string): boolean {
  const stats = statOf(file);
  return (
    stats !== undefined && !(stats.isFile() && new RegExp(CONFLICT_MARKER, "m").test(readFileSync(file, "latin1")))
  );
}
