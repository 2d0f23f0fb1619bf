import { resolve } from "node:path";
import { type Boundary, missingFoldersAbove, realPlace } from "./boundary.ts";
import { erase, pathFrom } from "./files.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Step } from "./journal.ts";
import { Obstacle } from "./obstacle.ts";
import { Operation } from "./operation.ts";
import { UndoError } from "./undo-error.ts";

/** Makes one operation of changes that someone else makes. Paths are absolute or from the root; symlinks are followed. */
export interface Recording {
  /** Keeps what `path` holds. Await it before the change, and before any folder is made for it. */
  before(path: string): Promise<void>;
  /** Notes what `path` holds after the change, so that `undo` can tell it from newer work. */
  after(path: string): Promise<void>;
  /** Gives the operation, or null if nothing changed. */
  finish(): Promise<string | null>;
}

type ChangeStep = Step & { is: "change" };

export class Recorder implements Recording {
  private operation: Operation | undefined;
  private readonly open = new Map<string, ChangeStep>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly boundary: Boundary,
    private readonly label: string,
    private readonly locked: <T>(work: () => T) => Promise<T>,
  ) {}

  before(given: string): Promise<void> {
    return this.inTurn(() => {
      const path = this.projectPath(given);
      this.settle(path);
      this.operation ??= Operation.create(this.boundary, this.label, []);
      const { operation, boundary } = this;
      const { journal } = operation;
      const step: ChangeStep = {
        is: "change",
        step: journal.steps.size,
        path,
        before: fingerprint(boundary.root, path),
      };
      journal.announce([step]);
      if (step.before !== null)
        operation.transfer(step).copy(boundary.locate(path), operation.kept("before", step.step));
      journal.announce([{ is: "begun", step: step.step, folders: missingFoldersAbove(boundary, path) }]);
      journal.flush();
      this.open.set(path, step);
    });
  }

  after(given: string): Promise<void> {
    return this.inTurn(() => this.settle(this.projectPath(given)));
  }

  async finish(): Promise<string | null> {
    await this.queue;
    if (!this.operation) return null;
    return this.inTurn(() => {
      for (const path of this.open.keys()) this.settle(path);
      const { operation } = this;
      this.operation = undefined;
      operation?.close();
      if (operation?.journal.stepsTaken().length) {
        operation.enter("applied");
        return operation.id;
      }
      operation?.discard();
      return null;
    });
  }

  private settle(path: string): void {
    const { operation } = this;
    const step = this.open.get(path);
    if (!operation || !step) return;
    const after = fingerprint(this.boundary.root, path);
    if (after === step.before) {
      erase(operation.kept("before", step.step));
      operation.journal.note({ is: "cancelled", step: step.step });
    } else operation.journal.announce([{ is: "seen", step: step.step, after }]);
    this.open.delete(path);
  }

  /** The lock is held for each call only, so that a long recording keeps no one waiting. */
  private inTurn<T>(work: () => T): Promise<T> {
    const turn = this.queue.then(() =>
      this.locked(() => {
        if (this.operation && this.operation.state !== "unfinished") {
          // It was undone or emptied meanwhile. What follows is a new operation.
          this.operation = undefined;
          this.open.clear();
        }
        try {
          return work();
        } finally {
          this.operation?.close();
        }
      }),
    );
    this.queue = turn.catch(() => {});
    return turn;
  }

  private projectPath(given: string): string {
    const path = pathFrom(this.boundary.root, realPlace(resolve(this.boundary.root, given)));
    try {
      this.boundary.locate(path);
    } catch (error) {
      throw error instanceof Obstacle ? new UndoError("outside-project", error.message) : error;
    }
    return path;
  }
}
