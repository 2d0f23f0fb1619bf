import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Boundary, foldersAbove } from "./boundary.ts";
import { erase, look, pathFrom } from "./files.ts";
import { fingerprintAt } from "./fingerprint.ts";
import type { Step } from "./journal.ts";
import { attempt, type FailureReason, Obstacle, obstacleOf } from "./obstacle.ts";
import type { Operation } from "./operation.ts";
import type { Transfer } from "./transfer.ts";

/** A path that could not be put back as it was. */
export interface UndoConflict {
  path: string;
  reason: FailureReason;
  message: string;
  /** Where its earlier content is, relative to the project root; null if it had none. */
  keptAt: string | null;
}

/**
 * Takes steps back, for an undo and for an item that failed half-way. It goes by what is on the disk, so a step may be
 * at any point of being done or undone.
 */
export class Reverser {
  constructor(
    private readonly boundary: Boundary,
    private readonly operation: Operation,
    /** Whether what the steps wrote is moved to the trash, rather than deleted. */
    private readonly keepsWritten: boolean,
  ) {}

  /** Gives what stood in the way: nothing, if the step is now undone. */
  reverse(step: Step): UndoConflict[] {
    try {
      const conflicts = step.is === "move" ? this.moveBack(step) : this.changeBack(step);
      this.removeMadeFolders(step);
      return conflicts;
    } catch (error) {
      return [this.conflict(step, obstacleOf(error, step.path))];
    }
  }

  conflict(step: Step, obstacle: Obstacle): UndoConflict {
    const places = [this.operation.kept("before", step.step)];
    if (step.is === "move") places.push(join(this.boundary.root, step.to));
    return this.conflictAt(step.path, obstacle, places.find(isThere));
  }

  /** A file that was edited since it was moved goes back with its edits: nothing is overwritten. */
  private moveBack(step: Step & { is: "move" }): UndoConflict[] {
    const [home, moved] = [this.boundary.locate(step.path), this.boundary.locate(step.to)];
    const transfer = this.operation.transfer(step);
    for (const place of [home, moved]) transfer.sweep(dirname(place));
    if (!look(moved)) {
      if (!look(home)) throw new Obstacle("missing", `${step.path} was moved to ${step.to}, and is no longer there.`);
    } else if (!look(home)) {
      mkdirSync(dirname(home), { recursive: true });
      transfer.move(moved, home);
    } else if (fingerprintAt(home) === fingerprintAt(moved)) this.takeAway(step, moved, transfer);
    else throw newerWork(step.path);
    return [];
  }

  private changeBack(step: Step & { is: "change" }): UndoConflict[] {
    const place = this.boundary.locate(step.path);
    const kept = this.operation.kept("before", step.step);
    const transfer = this.operation.transfer(step);
    transfer.sweep(dirname(place));
    const hasEarlier = step.before !== null;
    if (hasEarlier && !look(kept)) {
      // It never left, or is back already; unless someone took it out of the trash.
      const now = fingerprintAt(place);
      if (now === step.before || now !== step.after) return [];
      throw new Obstacle("missing", `The earlier ${step.path} is no longer in the trash.`);
    }
    if (step.after && fingerprintAt(place) === step.after) this.takeAway(step, place, transfer);
    if (hasEarlier) return this.putBack(step.path, kept, place, transfer);
    if (look(place)) throw newerWork(step.path);
    return [];
  }

  /** A folder that has been made again gets back the files that it lacks. */
  private putBack(path: string, kept: string, place: string, transfer: Transfer): UndoConflict[] {
    try {
      const present = look(place);
      if (!present) {
        mkdirSync(dirname(place), { recursive: true });
        transfer.move(kept, place);
      } else if (present.isDirectory() && look(kept)?.isDirectory()) {
        for (const folder of [place, kept]) transfer.sweep(folder);
        const conflicts = readdirSync(kept).flatMap((name) =>
          this.putBack(`${path}/${name}`, join(kept, name), join(place, name), transfer),
        );
        if (conflicts.length > 0) return conflicts;
        rmdirSync(kept);
      } else if (fingerprintAt(place) === fingerprintAt(kept)) erase(kept);
      else throw newerWork(path);
      return [];
    } catch (error) {
      return [this.conflictAt(path, obstacleOf(error, path), kept)];
    }
  }

  private takeAway(step: Step, place: string, transfer: Transfer): void {
    if (!this.keepsWritten) {
      erase(place);
      return;
    }
    const kept = this.operation.kept("after", step.step);
    erase(kept);
    transfer.stow(place, kept);
  }

  private removeMadeFolders(step: Step): void {
    const { madeFolders } = this.operation.journal;
    for (const folder of foldersAbove(step.is === "move" ? step.to : step.path)) {
      const madeBy = madeFolders.get(folder);
      if (madeBy !== undefined && madeBy <= step.step) attempt(() => rmdirSync(this.boundary.locate(folder)));
    }
  }

  private conflictAt(path: string, { reason, message }: Obstacle, kept: string | undefined): UndoConflict {
    return { path, reason, message, keptAt: kept ? pathFrom(this.boundary.root, kept) : null };
  }
}

function isThere(place: string): boolean {
  let found = false;
  attempt(() => {
    found = look(place) !== undefined;
  });
  return found;
}

function newerWork(path: string): Obstacle {
  return new Obstacle("changed", `${path} holds newer work.`);
}
