import { count, squadCommand } from "@squad/words";
import { type Block, bad, command } from "./blocks.ts";

/** Closes a dry run: the command as it was typed, bound to the plan that was shown. */
export function howToApply(typed: string[], planId: string): Block[] {
  // A URL with a password is not repeated.
  if (typed.some((word) => /:\/\/[^/]*:[^/]*@/.test(word)))
    return [["Nothing has changed. To carry it out, add: ", command(`--apply --expect ${planId}`)]];
  const end = typed.includes("--") ? typed.indexOf("--") : typed.length;
  const flags = typed.slice(0, end).filter((word) => word !== "--dry-run");
  const line = squadCommand(...flags, "--apply", "--expect", planId, ...typed.slice(end));
  return [`Nothing has changed. To carry out plan ${planId}:`, ["  ", command(line)]];
}

/** Closes an apply. */
export function howToUndo(operation: string | null): Block[] {
  return operation ? [["To take it back: ", command(squadCommand("undo", operation))]] : [];
}

export function failures(failed: { path: string; message: string }[]): Block[] {
  if (failed.length === 0) return [];
  return [
    bad(`${count(failed.length, "file was", "files were")} left alone:`),
    // Lines, not a table, so that no path is broken to fit.
    ...failed.map(({ path, message }) => `  ${message.startsWith(path) ? "" : `${path}: `}${message}`),
  ];
}
