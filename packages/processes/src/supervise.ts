import { type ChildProcess, execFile, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { startReaper } from "./reaper.ts";

const TIME_TO_STOP_MS = 2000;
/** A daemon that was spared may hold the output open for ever. */
const TIME_TO_DRAIN_MS = 500;
const WINDOWS = process.platform === "win32";

export interface SuperviseOptions {
  cwd: string;
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv | undefined;
  /** Text for its standard input. With neither this nor `inputFile`, that is empty. */
  input?: string | undefined;
  /** A file as its standard input, which a script can also open as `/dev/stdin`. */
  inputFile?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Leaves running what has left its process group and its parent, such as a server that a set-up command starts. */
  spareDaemons?: boolean | undefined;
  onStdout?: ((text: string) => void) | undefined;
  /** Default: `onStdout`. */
  onStderr?: ((text: string) => void) | undefined;
}

export interface Exit {
  /** Null if a signal ended it, or it was aborted before it started. */
  status: number | null;
  killedBy: NodeJS.Signals | null;
}

/** Runs a program, and settles once it and all that it started have ended. Rejects only if it cannot be started. */
export function supervise(command: string, args: readonly string[], options: SuperviseOptions): Promise<Exit> {
  return run((how) => spawn(command, args, how), options);
}

/** The same for a command line, in the system's shell. With no `onStderr`, the two outputs keep their order. */
export function superviseShell(line: string, options: SuperviseOptions): Promise<Exit> {
  if (WINDOWS) return run((how) => spawn(line, { ...how, shell: true }), options);
  return supervise(
    "/bin/sh",
    options.onStderr ? ["-c", line] : ["-c", 'exec /bin/sh -c "$1" 2>&1', "sh", line],
    options,
  );
}

/** How a program ended, to follow its name: "exited with status 1". */
export function describeExit({ status, killedBy }: Exit): string {
  if (status !== null) return `exited with status ${status}`;
  return killedBy ? `was ended by ${killedBy}` : "was stopped";
}

async function run(start: (how: SpawnOptions) => ChildProcess, options: SuperviseOptions): Promise<Exit> {
  const { cwd, env = process.env, input, inputFile, signal, onStdout = ignore, onStderr = onStdout } = options;
  if (signal?.aborted) return { status: null, killedBy: null };
  const file = inputFile === undefined ? undefined : openSync(inputFile, "r");
  const reaper = startReaper();
  try {
    const child = start({
      cwd,
      env: options.spareDaemons ? env : { ...env, ...reaper.mark },
      detached: !WINDOWS,
      windowsHide: true,
      stdio: [file ?? (input === undefined ? "ignore" : "pipe"), "pipe", "pipe"],
    });
    if (child.pid) reaper.addGroup(child.pid);
    await once(child, "spawn");
    // It need not read its input.
    child.stdin?.on("error", ignore).end(input);
    child.stdout?.setEncoding("utf8").on("data", onStdout);
    child.stderr?.setEncoding("utf8").on("data", onStderr);
    const exited = once(child, "exit");
    const drained = new Promise((resolve) => child.on("close", resolve));
    // An abort ends the wait by rejecting it.
    await Promise.race([exited, once(child, "exit", { signal }).catch(ignore)]);
    if (WINDOWS && child.exitCode === null) execFile("taskkill", ["/T", "/F", "/PID", String(child.pid)], ignore);
    await reaper.reap(TIME_TO_STOP_MS);
    if (!WINDOWS) child.kill("SIGKILL");
    const [status, killedBy] = await exited;
    await Promise.race([drained, sleep(TIME_TO_DRAIN_MS, null, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    return { status, killedBy };
  } finally {
    if (file !== undefined) closeSync(file);
    await reaper.reap();
  }
}

function ignore(): void {}
