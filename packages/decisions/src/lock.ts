import { join } from "node:path";
import { takeLock } from "@squad/undo";
import { RuntimeError } from "./runtime-error.ts";

const PATIENCE_MS = 30_000;

/** Runs `change` while no other call, in any process, holds the lock of that name. */
export async function withLock<T>(stateFolder: string, name: string, change: () => T | Promise<T>): Promise<T> {
  const folder = join(stateFolder, "locks", name);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const release = await takeLock(folder, { signal }).catch((error: unknown) => {
    if (error !== signal.reason) throw error;
    throw new RuntimeError("busy", `Another Squad command holds the lock ${folder}. Try again when it has finished.`);
  });
  try {
    return await change();
  } finally {
    release();
  }
}
