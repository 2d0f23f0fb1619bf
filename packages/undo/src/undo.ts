import { chmodSync, mkdirSync } from "node:fs";
import { type Boundary, foldersAbove } from "./boundary.ts";
import { look, pathFrom } from "./files.ts";
import type { Step } from "./journal.ts";
import { attempt, Obstacle } from "./obstacle.ts";
import { findOperation, Operation, operationFolders } from "./operation.ts";
import { paced, type TrashProgress } from "./pace.ts";
import { Reverser, type UndoConflict } from "./reverse.ts";
import { UndoError } from "./undo-error.ts";

export interface UndoResult {
  operation: string;
  label: string;
  /** Paths that hold their earlier content again. */
  restored: string[];
  /** Paths that the operation had created, and that are gone again. */
  removed: string[];
  /** What could not be put back. Undoing the operation again tries these again. */
  conflicts: UndoConflict[];
  payload: unknown;
}

export function chooseOperation(boundary: Boundary, id: string | undefined): Operation {
  if (id === undefined) {
    for (const folder of operationFolders(boundary.trash)) {
      const operation = Operation.open(folder);
      if (operation.belongsTo(boundary) && operation.state !== "undone") return operation;
    }
    throw new UndoError("nothing-to-undo", "There is nothing to undo here.");
  }
  const operation = findOperation(boundary.trash, id);
  if (operation.state === "undone") throw new UndoError("already-undone", `Operation ${id} has been undone already.`);
  // The files of a worktree that is gone can be had back in any other.
  const { root } = operation.header;
  if (!operation.belongsTo(boundary) && look(root)) {
    throw new UndoError("other-worktree", `Operation ${id} changed another worktree. Undo it there, in ${root}`);
  }
  return operation;
}

export async function undoOperation(
  boundary: Boundary,
  operation: Operation,
  onProgress: ((progress: TrashProgress) => void) | undefined,
): Promise<UndoResult> {
  const { journal } = operation;
  const payload = operation.payload();
  const kept = new Set(operation.keptSteps().map(Number));
  const steps = [...journal.steps.values()];
  // After a power cut the journal may lack its last lines, but a file in the trash proves that its step began.
  const pending = steps.filter((step) => journal.stageOf(step) === "begun" || kept.has(step.step));
  operation.enter("partly-undone");
  remakePrunedFolders(boundary, operation, pending);

  const reverser = new Reverser(boundary, operation, true);
  const held = new HeldPaths();
  const conflicts = new Map<string, UndoConflict>();
  await paced("Undoing", pending.reverse(), onProgress, (step) => {
    const found = held.touches(step)
      ? [reverser.conflict(step, new Obstacle("changed", `${step.path} waits for a later change to be undone.`))]
      : reverser.reverse(step);
    if (found.length === 0) journal.note({ is: "reversed", step: step.step });
    else held.add(step);
    for (const conflict of found) {
      const later = conflicts.get(conflict.path);
      conflicts.set(conflict.path, later ? { ...later, keptAt: conflict.keptAt } : conflict);
    }
  });
  for (const step of kept) {
    if (journal.steps.has(step)) continue;
    const path = pathFrom(boundary.root, operation.kept("before", step));
    const message = `The journal is damaged, and does not say where ${path} came from.`;
    conflicts.set(path, { path, reason: "failed", message, keptAt: path });
  }

  // This includes what an undo did that was killed before it could tell anyone.
  const reversed = steps.filter((step) => journal.stageOf(step) === "reversed");
  journal.note({ is: "reported" });
  if (conflicts.size === 0) operation.enter("undone");
  return {
    operation: operation.id,
    label: operation.header.label,
    ...outcomeOf(reversed, conflicts),
    conflicts: [...conflicts.values()].reverse(),
    payload,
  };
}

/** The first step on a path says whether it was there before the operation. */
function outcomeOf(steps: Step[], conflicts: Map<string, UndoConflict>): Pick<UndoResult, "restored" | "removed"> {
  const seen = new Set(conflicts.keys());
  const restored: string[] = [];
  const removed: string[] = [];
  const destinations = new Set<string>();
  for (const step of steps) {
    // A file that was edited in a moved folder has gone back with the folder.
    const isTold = seen.has(step.path) || foldersAbove(step.path).some((folder) => destinations.has(folder));
    if (!isTold) (step.is === "change" && step.before === null ? removed : restored).push(step.path);
    seen.add(step.path);
    if (step.is === "move") for (const paths of [seen, destinations]) paths.add(step.to);
  }
  return { restored, removed };
}

function remakePrunedFolders(boundary: Boundary, { journal }: Operation, pending: Step[]): void {
  if (journal.prunedFolders.size === 0) return;
  const needed = new Set(pending.flatMap((step) => foldersAbove(step.path)));
  for (const [path, mode] of [...journal.prunedFolders].reverse()) {
    if (!needed.has(path)) continue;
    attempt(() => {
      const place = boundary.locate(path);
      mkdirSync(place, { mode });
      chmodSync(place, mode);
    });
  }
}

/** The paths of steps that could not be undone. Earlier steps on them must wait, or a later undo could not finish. */
class HeldPaths {
  private readonly paths = new Set<string>();
  private readonly folders = new Set<string>();

  add(step: Step): void {
    for (const path of pathsOf(step)) {
      this.paths.add(path);
      for (const folder of foldersAbove(path)) this.folders.add(folder);
    }
  }

  touches(step: Step): boolean {
    if (this.paths.size === 0) return false;
    return pathsOf(step).some(
      (path) => this.folders.has(path) || [path, ...foldersAbove(path)].some((part) => this.paths.has(part)),
    );
  }
}

function pathsOf(step: Step): string[] {
  return step.is === "move" ? [step.path, step.to] : [step.path];
}
