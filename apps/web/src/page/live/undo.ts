import type { UndoResult } from "@squad/undo";
import { count } from "../words.ts";
import { post } from "./api.ts";

const MOST_CONFLICTS = 5;

/** Undoes an operation, and says what came of it. */
export async function undo(operation: string): Promise<{ text: string; isProblem: boolean }> {
  const { label, restored, conflicts } = await post<UndoResult>("undo", { operation });
  const tally = `${label}: ${count(restored.length, "path")} restored.`;
  if (conflicts.length === 0) return { text: `Undid ${tally}`, isProblem: false };
  const lines = [
    `Partly undid ${tally} ${count(conflicts.length, "path was", "paths were")} left alone:`,
    ...conflicts
      .slice(0, MOST_CONFLICTS)
      .map(({ message, keptAt }) => (keptAt ? `${message} Its earlier version: ${keptAt}` : message)),
    "To finish, move what is in the way and undo again.",
  ];
  return { text: lines.join("\n"), isProblem: true };
}
