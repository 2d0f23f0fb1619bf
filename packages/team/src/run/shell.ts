import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker, WorkResult } from "@squad/run";

const TIME_TO_STOP_MS = 2000;
/** How long a command can outlive a Squad that was killed. */
export const ORPHAN_LIFE_MS = 1000;
// The command gets a process group of its own, with a watchdog in it. The watchdog reads a pipe that closes only when
// Squad dies, and then ends the group: not even `kill -9` leaves a worker running.
const WATCHED = `( (trap '' TERM; read -r _ <&3; kill -s TERM 0; sleep 0.7; kill -s KILL 0) >/dev/null 2>&1 & )
exec /bin/sh -c "$1" 3<&- 2>&1`;

interface ShellOptions {
  folder: string;
  environment: NodeJS.ProcessEnv | undefined;
  inputFile?: string;
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** Runs a command line, and settles once it and all that it started in its process group have ended. */
export async function runShell(command: string, options: ShellOptions): Promise<WorkResult> {
  const { folder: cwd, environment: env, inputFile = devNull, signal, onOutput } = options;
  if (signal.aborted) return { ok: false, message: "was stopped" };
  const input = openSync(inputFile, "r");
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", command], {
    cwd,
    env,
    detached: true,
    stdio: [input, "pipe", "ignore", "pipe"],
  });
  closeSync(input);
  await once(child, "spawn");
  const output = (child.stdout as Readable).setEncoding("utf8").on("data", onOutput);
  const [exited, silent] = [once(child, "exit"), once(output, "close")];
  const signalGroup = (name: NodeJS.Signals): void => {
    try {
      process.kill(-(child.pid as number), name);
    } catch {
      // The group has ended by itself.
    }
  };
  // An abort ends the wait by rejecting it.
  if (!signal.aborted) await once(child, "exit", { signal }).catch(() => {});
  signalGroup("SIGTERM");
  await Promise.race([Promise.all([exited, silent]), sleep(TIME_TO_STOP_MS, null, { ref: false })]);
  signalGroup("SIGKILL");
  const [status, killedBy] = await exited;
  for (const stream of child.stdio) stream?.destroy();
  if (status === 0) return { ok: true };
  return { ok: false, message: status === null ? `was ended by ${killedBy}` : `exited with status ${status}` };
}

/** A worker that runs one command line for every task. The task reaches it by stdin and variables, never as words. */
export function commandWorker(command: string): Worker {
  return {
    work: ({ folder, environment, promptFile, signal, onOutput }) =>
      runShell(command, { folder, environment, inputFile: promptFile, signal, onOutput }),
  };
}
