import { UndoError, type UndoResult } from "@squad/undo";
import { count, squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, bad, command, good, quiet } from "../../output/blocks.ts";

const MOST_PATHS_SHOWN = 20;

export const undo: Handler<object> = async ({ args: [operation], project }) => {
  try {
    const { payload: _, ...result } = await (await project()).undo(operation);
    return { data: result, view: () => view(result), failed: result.conflicts.length > 0 };
  } catch (error) {
    if (!(error instanceof UndoError && error.code === "nothing-to-undo")) throw error;
    return {
      data: { operation: null, label: null, restored: [], removed: [], conflicts: [] },
      view: () => [[`${error.message} To see past operations: `, command("squad trash list")]],
    };
  }
};

function view({ operation, label, restored, removed, conflicts }: Omit<UndoResult, "payload">): Block[] {
  const rows = [...restored.map((path) => ["restored", path]), ...removed.map((path) => ["removed", path])];
  const tally = [`${count(restored.length, "path")} restored`];
  if (removed.length > 0) tally.push(`${count(removed.length, "new one")} removed`);
  const summary = `${label} (${operation}): ${tally.join(", ")}.`;
  const blocks: Block[] = [conflicts.length === 0 ? good(`Undid ${summary}`) : `Partly undid ${summary}`];
  if (rows.length > 0) blocks.push({ rows: rows.slice(0, MOST_PATHS_SHOWN) });
  if (rows.length > MOST_PATHS_SHOWN) {
    blocks.push(quiet(`and ${count(rows.length - MOST_PATHS_SHOWN, "more", "more")}: squad trash list ${operation}`));
  }
  if (conflicts.length === 0) return [...blocks, ["To see what else can be undone: ", command("squad trash list")]];
  return [
    ...blocks,
    bad(`${count(conflicts.length, "path was", "paths were")} left alone:`),
    // Lines, not a table, so that no path is cut to fit.
    ...conflicts.flatMap(({ message, keptAt }) => [
      `  ${message}`,
      ...(keptAt ? [quiet(`    earlier version: ${keptAt}`)] : []),
    ]),
    ["To finish, move what is in the way and run: ", command(squadCommand("undo", operation))],
    ["To undo an earlier operation instead, take its id from: ", command("squad trash list")],
  ];
}
