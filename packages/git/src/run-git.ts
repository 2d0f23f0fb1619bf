import { spawn } from "node:child_process";
import { GitError } from "./git-error.ts";

// Inside a git hook these are set, and would aim every command at the hook's repository and index.
const LOCATING_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
// Git stops before it changes anything if another process is just adding or removing a worktree.
const HALF_MADE_WORKTREE = /fatal: (failed to read .*worktrees.*commondir|Invalid path .*worktrees)/;
const MOST_REPEATS = 5;

/** This process's environment, for a command that must find its repository from its own folder. */
export function unboundEnvironment(): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const name of LOCATING_VARIABLES) delete env[name];
  return env;
}

export interface GitExtras {
  variables?: NodeJS.ProcessEnv | undefined;
  /** Gets what a git that succeeded wrote to its standard error. */
  onWarnings?: ((text: string) => void) | undefined;
  /** It may ask at the terminal, as for a passphrase. So Ctrl-C reaches it, and it must be safe to run again. */
  mayAsk?: boolean | undefined;
  /** It may take long, and no saving of work waits for it. So Ctrl-C ends it for good. */
  isDispensable?: boolean | undefined;
  /** Asked before a git that a signal ended is run again. A shutdown signals every process, detached or not. */
  isDone?: (() => Promise<boolean>) | undefined;
}

/** Runs git without a shell and gives its output. Paths are never read as globs, and reads leave the index alone. */
export function runGitForBytes(
  folder: string,
  args: readonly string[],
  input?: string | Buffer,
  { variables, ...extras }: GitExtras = {},
): Promise<Buffer> {
  const env = { ...unboundEnvironment(), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...variables };
  return attempt({ folder, args, input, env, ...extras }, 0);
}

interface Call extends GitExtras {
  folder: string;
  args: readonly string[];
  input: string | Buffer | undefined;
  env: NodeJS.ProcessEnv;
}

function attempt(call: Call, earlier: number): Promise<Buffer> {
  const { folder, args, input, env } = call;
  const line = ["-C", folder, "--no-optional-locks", "--literal-pathspecs", ...args];
  const detached = shouldDetach(call);
  return new Promise((resolve, reject) => {
    const git = spawn("git", line, { env, detached, stdio: [input ? "pipe" : "ignore", "pipe", "pipe"] });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    git.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    git.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    git.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code === "ENOENT") reject(new GitError("git-missing", "git is not on the PATH. Install it."));
      else reject(new GitError("git-failed", `git failed in ${folder}: it ended with ${code}.`));
    });
    git.on("close", (status, signal) => {
      const said = Buffer.concat(stderr).toString();
      if (status === 0) call.onWarnings?.(said);
      if (status === 0) resolve(Buffer.concat(stdout));
      else if (earlier < repeatsAfter(signal, call, detached)) resolve(repeatUnlessDone(call, earlier + 1));
      else if (HALF_MADE_WORKTREE.test(said) && earlier < MOST_REPEATS)
        setTimeout(() => resolve(attempt(call, earlier + 1)), 50);
      else {
        const cause = said.trim() || `it ended with ${signal ?? status}.`;
        reject(new GitError("git-failed", `git failed in ${folder}: ${cause}`, status));
      }
    });
    // A git that stops reading has failed, and its exit says why.
    git.stdin?.on("error", () => {}).end(input);
  });
}

async function repeatUnlessDone(call: Call, earlier: number): Promise<Buffer> {
  return (await call.isDone?.()) ? Buffer.alloc(0) : attempt(call, earlier);
}

/**
 * A terminal signals a whole process group. A program that outlives Ctrl-C is saving work, and must learn what each git
 * did, so git gets a session of its own, with no terminal. If Ctrl-C ends the program, it should end git too.
 */
function shouldDetach({ mayAsk, isDispensable }: Call): boolean {
  // On Windows a detached child opens a console window.
  return !mayAsk && !isDispensable && process.listenerCount("SIGINT") > 0 && process.platform !== "win32";
}

function repeatsAfter(signal: NodeJS.Signals | null, { isDispensable }: Call, detached: boolean): number {
  const isFromTerminal = signal === "SIGINT" || signal === "SIGHUP";
  // A signal for the group reaches a detached child only as it starts, before git has run.
  if (detached) return isFromTerminal || signal === "SIGTERM" ? MOST_REPEATS : 0;
  // The answer is still needed, but a second Ctrl-C must end a git that hangs.
  return isFromTerminal && !isDispensable ? 1 : 0;
}

export async function runGit(folder: string, args: readonly string[], extras?: GitExtras): Promise<string> {
  return (await runGitForBytes(folder, args, undefined, extras)).toString();
}

/** For commands that answer "there is none" with exit status 1. */
export async function askGit(folder: string, args: readonly string[]): Promise<string | null> {
  try {
    return (await runGit(folder, args)).trimEnd();
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return null;
    throw error;
  }
}

/** Splits the output of a `-z` command. */
export function fields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Ends a command with the paths it is limited to. A list too long for a command line becomes the whole folder. */
export function limitedTo(paths: readonly string[]): string[] {
  return paths.length === 0 || paths.length > 200 ? ["--", "."] : ["--", ...paths];
}
