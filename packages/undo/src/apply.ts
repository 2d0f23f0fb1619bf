import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { holdsPlace } from "@squad/paths";
import { type Boundary, foldersAbove, holdsRepository, missingFoldersAbove } from "./boundary.ts";
import type { Change, ChangePlan, PlanItem } from "./change-plan.ts";
import { look } from "./files.ts";
import { fingerprint, fingerprintAt, hash } from "./fingerprint.ts";
import type { Step } from "./journal.ts";
import { attempt, type FailureReason, Obstacle, obstacleOf } from "./obstacle.ts";
import type { Operation } from "./operation.ts";
import { paced, type TrashProgress } from "./pace.ts";
import { Reverser } from "./reverse.ts";

export interface ApplyOptions {
  /** Refuse any plan but the one with this id. */
  expect?: string | undefined;
  /** JSON that is kept with the operation, and handed back by `undo`. */
  payload?: unknown;
  /** Runs once the lock is held, before any change. If it throws, nothing changes. */
  underLock?: (() => Promise<void>) | undefined;
  /** Also remove the folders that the plan leaves empty. */
  pruneEmptyFolders?: boolean | undefined;
  /** Folders that are not pruned. */
  keepFolders?: string[] | undefined;
  /** Stops between items. What was done stays done, and can be undone. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: TrashProgress) => void) | undefined;
}

/** `path` is that of the item's first change. */
export type ItemResult =
  { status: "done"; path: string } | { status: "failed"; path: string; reason: FailureReason; message: string };

export interface ApplyResult {
  /** What to give to `undo`; null if nothing changed. */
  operation: string | null;
  /** One for each item of the plan, in order. */
  items: ItemResult[];
}

export function stepsOf({ items }: ChangePlan): Step[] {
  return items
    .flatMap((item) => item.changes)
    .map((change, step) => {
      const { path } = change;
      if (change.kind === "move") return { is: "move", step, path, to: change.to };
      const after = change.kind === "write" ? hash(change.content) : null;
      return { is: "change", step, path, before: change.expect, after };
    });
}

/** Carries out a plan whose steps `operation` has journalled. */
export async function applyPlan(
  boundary: Boundary,
  operation: Operation,
  plan: ChangePlan,
  { pruneEmptyFolders, keepFolders = [], signal, onProgress }: ApplyOptions,
): Promise<ApplyResult> {
  const items: ItemResult[] = [];
  let firstStep = 0;
  await paced("Applying", plan.items, onProgress, (item) => {
    const path = item.changes[0]?.path ?? "";
    const obstacle = signal?.aborted
      ? new Obstacle("aborted", `Stopped before ${path} was reached.`)
      : applyItem(boundary, operation, item, firstStep);
    const { reason, message } = obstacle ?? {};
    items.push(reason && message ? { status: "failed", path, reason, message } : { status: "done", path });
    firstStep += item.changes.length;
  });
  const taken = operation.journal.stepsTaken();
  if (taken.length === 0 && operation.keptSteps().length === 0) {
    operation.discard();
    return { operation: null, items };
  }
  if (pruneEmptyFolders) prune(boundary, operation, taken, keepFolders);
  operation.enter("applied");
  return { operation: operation.id, items };
}

function applyItem(boundary: Boundary, operation: Operation, item: PlanItem, firstStep: number): Obstacle | null {
  const steps = item.changes.map((_, index) => operation.journal.steps.get(firstStep + index) as Step);
  let current = "";
  try {
    for (const { path, expect } of item.reliesOn ?? []) {
      current = path;
      if (fingerprint(boundary.root, path) === expect) continue;
      throw new Obstacle("relied-on-changed", `${path}, which this relies on, has changed since the plan was made.`);
    }
    // Each change is looked at just before it is made, since it may build on the one before it.
    for (const [index, change] of item.changes.entries()) {
      current = change.path;
      applyChange(boundary, operation, change, steps[index] as Step);
    }
    return null;
  } catch (error) {
    const obstacle = obstacleOf(error, current);
    if (rollBack(boundary, operation, steps)) return obstacle;
    return new Obstacle(
      obstacle.reason,
      `${obstacle.message} Part of this was done: undo ${operation.id} reverses it.`,
    );
  }
}

function applyChange(boundary: Boundary, operation: Operation, change: Change, step: Step): void {
  const place = boundary.locate(change.path);
  lastLook(change, place);
  const targetPath = change.kind === "move" ? change.to : change.path;
  const target = change.kind === "move" ? freePlace(boundary, change.to, place) : place;
  const folders = change.kind === "remove" ? [] : missingFoldersAbove(boundary, targetPath);
  operation.journal.announce([{ is: "begun", step: step.step, ...(folders.length > 0 && { folders }) }]);
  if (folders.length > 0) mkdirSync(dirname(target), { recursive: true });
  const transfer = operation.transfer(step);
  const kept = operation.kept("before", step.step);
  if (change.kind === "remove") transfer.stow(place, kept);
  else if (change.kind === "move") transfer.move(place, target);
  else transfer.write(place, change.content, change.mode, kept);
}

function lastLook({ kind, path, expect }: Change, place: string): void {
  const found = fingerprintAt(place);
  if (found === null && (expect !== null || kind !== "write")) {
    throw new Obstacle("missing", `${path} is no longer there.`);
  }
  if (found !== expect) {
    if (expect === null) throw new Obstacle("exists", `${path} has appeared since the plan was made.`);
    const cause = found?.startsWith("link:")
      ? "is a symlink, and not as planned"
      : "has changed since the plan was made";
    throw new Obstacle("changed", `${path} ${cause}.`);
  }
  if (!found?.startsWith("folder:")) return;
  if (kind === "write") throw new Obstacle("exists", `${path} is a folder.`);
  if (holdsRepository(place)) throw new Obstacle("outside-project", `${path} holds a git repository.`);
}

function freePlace(boundary: Boundary, path: string, source: string): string {
  const place = boundary.locate(path);
  if (look(place)) throw new Obstacle("exists", `${path} is already there.`);
  if (holdsPlace(source, place)) throw new Obstacle("failed", `${path} is inside what is being moved.`);
  return place;
}

function rollBack(boundary: Boundary, operation: Operation, steps: Step[]): boolean {
  const reverser = new Reverser(boundary, operation, false);
  for (const step of steps.toReversed()) {
    if (operation.journal.stageOf(step) !== "begun") continue;
    if (reverser.reverse(step).length > 0) return false;
    operation.journal.note({ is: "cancelled", step: step.step });
  }
  return true;
}

function prune(boundary: Boundary, { journal }: Operation, steps: Step[], keep: string[]): void {
  const vacated = steps.filter((step) => step.is === "move" || step.after === null);
  const folders = new Set(vacated.flatMap((step) => foldersAbove(step.path)));
  for (const path of keep) folders.delete(path);
  for (const path of [...folders].sort((a, b) => b.length - a.length)) {
    attempt(() => {
      const place = boundary.locate(path);
      const stats = look(place);
      // As with git, the folder that the user stands in stays: no command, not even undo, starts in a deleted one.
      if (!stats?.isDirectory() || place === process.cwd() || readdirSync(place).length > 0) return;
      journal.announce([{ is: "pruned", path, mode: stats.mode & 0o7777 }]);
      rmdirSync(place);
    });
  }
}
