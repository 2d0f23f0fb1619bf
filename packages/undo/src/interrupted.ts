import { join, resolve } from "node:path";
import { isRunning } from "@squad/processes";
import { Boundary } from "./boundary.ts";
import { isLocked } from "./lock.ts";
import { Operation, operationFolders } from "./operation.ts";
import type { TrashOptions } from "./trash.ts";
import { UndoError } from "./undo-error.ts";

/** A warning, if the project's latest operation or its undo was killed half-way. It says how to put that right. */
export function describeInterrupted({ root, folder, formerRoots }: TrashOptions): string | null {
  const boundary = new Boundary(root, resolve(folder), formerRoots);
  try {
    for (const each of operationFolders(boundary.trash)) {
      const operation = Operation.open(each);
      if (!operation.belongsTo(boundary) || operation.state === "undone") continue;
      // One that was killed before its first change hides nothing.
      if (operation.state === "unfinished" && operation.journal.stepsTaken().length === 0) continue;
      return operation.state === "applied" || isLocked(join(boundary.trash, "lock")) ? null : describe(operation);
    }
  } catch (error) {
    // A damaged trash is for `undo` and `list` to report.
    if (!(error instanceof UndoError)) throw error;
  }
  return null;
}

function describe({ id, state, header, journal }: Operation): string | null {
  const steps = journal.stepsTaken();
  if (state === "partly-undone") {
    const wasKilled = !journal.endsInReport;
    return wasKilled ? `The undo of ${id} (${header.label}) is unfinished. To finish it, run: squad undo ${id}` : null;
  }
  // A recording holds the lock only now and then.
  if (state !== "unfinished" || (header.owner && isRunning(header.owner))) return null;
  return (
    `Operation ${id} (${header.label}) is unfinished: it was stopped at change ${steps.length} of ${journal.steps.size}.\n` +
    `To take it back, run: squad undo ${id}\nTo finish it, undo it first and then repeat the command.`
  );
}
