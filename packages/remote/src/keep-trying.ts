import { setTimeout as sleep } from "node:timers/promises";
import { RemoteError } from "./remote-error.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

export interface Patience {
  /** Once it is aborted, one more try is made, and its failure is final. */
  signal: AbortSignal;
  /** Told of the first failure. */
  onTrouble?: ((error: unknown) => void) | undefined;
}

/** For a server or a git remote that may be out of reach for a while. A `RemoteError` will not pass, so it is final. */
export async function keepTrying<T>(call: () => Promise<T>, { signal, onTrouble }: Patience): Promise<T> {
  for (let ms = FIRST_PAUSE_MS; ; ms = Math.min(ms * 2, LONGEST_PAUSE_MS)) {
    try {
      return await call();
    } catch (error) {
      if (signal.aborted || error instanceof RemoteError) throw error;
      if (ms === FIRST_PAUSE_MS) onTrouble?.(error);
      await pause(ms, signal);
    }
  }
}

/** An abort cuts it short. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
