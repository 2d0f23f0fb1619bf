import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { messageOf } from "@squad/errors";
import { describeExit, supervise } from "@squad/processes";

const PATIENCE_SECONDS = 30;

/** Starts a program to ask its version. That calls no model. */
export async function askVersion(path: string): Promise<{ version: string | null; failure: string | null }> {
  const stdout: string[] = [];
  const stderr: string[] = [];
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  try {
    const exit = await supervise(resolve(path), ["--version"], {
      cwd: tmpdir(),
      // Copilot CLI would look for a newer version.
      env: { ...process.env, COPILOT_AUTO_UPDATE: "false" },
      signal,
      onStdout: (text): void => void stdout.push(text),
      onStderr: (text): void => void stderr.push(text),
    });
    if (exit.status === 0)
      return { version: /\d+(\.\d+)+(-[\w.]+)?/.exec(stdout.join(""))?.[0] ?? null, failure: null };
    if (signal.aborted) return { version: null, failure: `It gave no answer in ${PATIENCE_SECONDS} seconds.` };
    const lines = stderr.join("").trim().split(/\r?\n/);
    const cause = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0];
    return { version: null, failure: `It ${describeExit(exit)}${cause ? `: ${cause.slice(0, 300)}` : "."}` };
  } catch (error) {
    return { version: null, failure: messageOf(error) };
  }
}
