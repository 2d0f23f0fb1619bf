import { posix } from "node:path";
import type { Branches } from "@squad/git";
import type { WorkResult } from "@squad/run";
import type { Ledger } from "./ledger.ts";
import type { RunOptions, RunPlaces } from "./run-options.ts";
import type { RunRecord } from "./run-record.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What all parts of one run share. */
export interface RunContext {
  places: RunPlaces;
  options: Omit<RunOptions, "worker">;
  branches: Branches;
  ledger: Ledger;
  record: RunRecord;
}

/** A path from the top of the working tree, as from the project's folder. */
export function projectPathOf({ places }: RunContext, path: string): string {
  return posix.relative(`/${places.repository.prefix}`, `/${path}`);
}

/** Runs a worker or a command under the run's timeout and stop signal. Gives what went wrong, or null. */
export async function supervise(
  { options: { timeout, signal } }: RunContext,
  work: (signal: AbortSignal) => Promise<WorkResult>,
): Promise<string | null> {
  if (signal?.aborted) return "was stopped.";
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = timeout === undefined ? undefined : setTimeout(stop, Math.min(timeout, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", stop);
  try {
    const result = await work(controller.signal).catch(
      (error): WorkResult => ({ ok: false, message: messageOf(error) }),
    );
    // A command may well exit with 0 when it is told to stop.
    if (controller.signal.aborted)
      return signal?.aborted ? "was stopped." : `timed out after ${(timeout ?? 0) / 1000} s.`;
    return result.ok ? null : `failed: ${result.message.replace(/\.?$/, ".")}`;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
