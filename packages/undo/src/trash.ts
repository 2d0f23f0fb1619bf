import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type ApplyOptions, type ApplyResult, applyPlan, stepsOf } from "./apply.ts";
import { Boundary } from "./boundary.ts";
import type { ChangePlan } from "./change-plan.ts";
import {
  type EmptyOptions,
  type EmptyPlan,
  type EmptyResult,
  emptyOperations,
  listOperations,
  type OperationSummary,
  planEmpty,
} from "./contents.ts";
import { look } from "./files.ts";
import { planId, refuseOtherPlan } from "./fingerprint.ts";
import { takeLock } from "./lock.ts";
import { attempt, obstacleOf } from "./obstacle.ts";
import { Operation, sweepKilledWrite, sweepScraps } from "./operation.ts";
import type { TrashProgress } from "./pace.ts";
import { Recorder, type Recording } from "./recording.ts";
import { chooseOperation, type UndoResult, undoOperation } from "./undo.ts";
import { UndoError } from "./undo-error.ts";

export interface TrashOptions {
  /** The project's folder. Nothing outside it is changed. */
  root: string;
  /** The trash's own folder, made on first use. The worktrees of a project may share it. */
  folder: string;
  /** Real absolute paths that the project had before its folder was renamed. Operations made there count as its own. */
  formerRoots?: readonly string[] | undefined;
  /** @internal Sees an operation's payload before any of it is undone, and may refuse by throwing. */
  checkPayload?: ((payload: unknown) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
  onProgress?: ((progress: TrashProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface Trash {
  /** Carries out each item that is still as planned, as one operation. */
  apply(plan: ChangePlan, options?: ApplyOptions): Promise<ApplyResult>;
  /** Reverses an operation: by default, this root's latest that is not yet undone. */
  undo(operation?: string): Promise<UndoResult>;
  record(label: string): Recording;
  /** The operations of all worktrees, newest first. */
  list(): Promise<OperationSummary[]>;
  planEmpty(options?: EmptyOptions): Promise<EmptyPlan>;
  /** Deletes the plan's operations for good. */
  empty(plan: EmptyPlan, options?: { expect?: string | undefined }): Promise<EmptyResult>;
}

export function openTrash({ root, folder, formerRoots, onWarning, ...defaults }: TrashOptions): Trash {
  const boundary = new Boundary(root, resolve(folder), formerRoots);
  const { trash } = boundary;

  async function locked<T>(work: () => T | Promise<T>, signal = defaults.signal): Promise<T> {
    const release = await writingToTrash(trash, () => {
      prepare(trash);
      return takeLock(join(trash, "lock"), { signal, onWarning });
    });
    try {
      sweepScraps(trash);
      return await work();
    } finally {
      release();
    }
  }

  return {
    async apply(plan, options = {}): Promise<ApplyResult> {
      const { expect, underLock, payload, signal = defaults.signal, onProgress = defaults.onProgress } = options;
      if (expect !== undefined) refuseOtherPlan(planId(plan), expect);
      if (plan.items.length === 0 && !underLock) return { operation: null, items: [] };
      return locked(async () => {
        await underLock?.();
        sweepKilledWrite(boundary);
        const operation = await writingToTrash(trash, () =>
          Operation.create(boundary, plan.label, stepsOf(plan), payload),
        );
        try {
          return await applyPlan(boundary, operation, plan, { ...options, signal, onProgress });
        } finally {
          operation.close();
        }
      }, signal);
    },

    async undo(id): Promise<UndoResult> {
      // With no trash this throws, before the lock would make one.
      if (!look(trash)) chooseOperation(boundary, id);
      return locked(async () => {
        const operation = chooseOperation(boundary, id);
        try {
          defaults.checkPayload?.(operation.payload());
          return await undoOperation(boundary, operation, defaults.onProgress);
        } finally {
          operation.close();
        }
      });
    },

    record: (label) => new Recorder(boundary, label, locked),
    list: async () => listOperations(boundary, onWarning),
    planEmpty: async (options = {}) => planEmpty(boundary, options, onWarning),

    async empty(plan, { expect } = {}): Promise<EmptyResult> {
      if (expect !== undefined) refuseOtherPlan(plan.planId, expect);
      return look(trash) ? locked(() => emptyOperations(boundary, plan)) : { emptied: [], failed: [] };
    },
  };
}

function prepare(trash: string): void {
  mkdirSync(trash, { recursive: true });
  const rules = join(trash, ".gitignore");
  if (!look(rules)?.size) attempt(() => writeFileSync(rules, "*\n"));
}

async function writingToTrash<T>(trash: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const { message } = obstacleOf(error, trash);
    throw new UndoError("trash-unwritable", `Nothing was changed, because the trash cannot be written. ${message}`);
  }
}
