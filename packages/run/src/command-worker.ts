import { describeExit, superviseShell } from "@squad/processes";
import type { Worker, WorkResult } from "./worker.ts";

/** `EX_TEMPFAIL` of sysexits.h. */
const LIMIT_STATUS = 75;
const LONGEST_ANSWER = 256_000;

/** A worker that runs one command line for every task. The task reaches it by stdin and variables, never as words. */
export function commandWorker(command: string): Worker {
  return {
    async work({ folder, environment, promptFile, signal, onOutput }): Promise<WorkResult> {
      let printed = "";
      const onStdout = (text: string): void => {
        printed += text;
        if (printed.length > 2 * LONGEST_ANSWER) printed = printed.slice(-LONGEST_ANSWER).replace(/^.*/, "");
        onOutput(text);
      };
      const where = { cwd: folder, env: environment, inputFile: promptFile };
      const exit = await superviseShell(command, { ...where, signal, onStdout, onStderr: onOutput });
      if (exit.status === 0) return { ok: true, answer: printed };
      const limit = exit.status === LIMIT_STATUS ? { resetAt: null } : undefined;
      return { ok: false, message: describeExit(exit), answer: printed, limit };
    },
  };
}
