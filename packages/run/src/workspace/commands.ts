import { describeExit, superviseShell } from "@squad/processes";
import type { CommandFailure, CommandWatch } from "./workspace.ts";

const KEPT_OUTPUT = 16_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface CommandPlace extends CommandWatch {
  folder: string;
  environment: NodeJS.ProcessEnv;
  timeout: number | undefined;
}

/** Settles once the command and all that it started have ended. */
export async function runCommand(
  step: CommandFailure["step"],
  line: string,
  { folder, environment, timeout, signal, onStep, onOutput }: CommandPlace,
): Promise<CommandFailure | null> {
  signal?.throwIfAborted();
  onStep?.(step);
  let output = "";
  const add = (text: string): void => {
    output = (output + text).slice(-KEPT_OUTPUT);
    onOutput?.(text);
  };
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = timeout === undefined ? undefined : setTimeout(end, Math.min(timeout, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", end);
  try {
    const options = { cwd: folder, env: environment, signal: ending.signal, onStdout: add };
    const exit = await superviseShell(line, { ...options, spareDaemons: step !== "verify" });
    signal?.throwIfAborted();
    if (ending.signal.aborted) return { step, cause: `timed out after ${(timeout ?? 0) / 1000} s.`, output };
    return exit.status === 0 ? null : { step, cause: `${describeExit(exit)}.`, output };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  }
}
