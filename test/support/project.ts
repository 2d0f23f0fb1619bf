import { execFileSync, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const DAY = 86_400_000;
const CLI = fileURLToPath(new URL("../../apps/cli/dist/index.js", import.meta.url));

export interface CommandResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  /** The exit status to insist on (default 0); null accepts any. */
  status?: number | null;
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
}

/** A throwaway project, removed when the test ends. Its path has a space and brackets in it. */
export function tempProject(files: Record<string, string | Uint8Array> = {}, { git = true, daysOld = 0 } = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "squad-test-")));
  onTestFinished(() => fs.rmSync(base, { recursive: true, force: true }));
  const project = new TestProject(join(base, "my project (1)"));
  if (git) project.git("init", "-q", "-b", "main");
  project.writeAll(files, daysOld);
  return project;
}

export class TestProject {
  constructor(readonly root: string) {
    fs.mkdirSync(root, { recursive: true });
  }

  path(path: string) {
    return join(this.root, path);
  }

  write(path: string, content: string | Uint8Array, daysOld = 0) {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    fs.writeFileSync(this.path(path), content);
    if (daysOld) this.age(path, daysOld);
  }

  writeAll(files: Record<string, string | Uint8Array>, daysOld = 0) {
    for (const [path, content] of Object.entries(files)) this.write(path, content, daysOld);
  }

  age(path: string, daysOld: number) {
    const then = new Date(Date.now() - daysOld * DAY);
    fs.lutimesSync(this.path(path), then, then);
  }

  read(path: string) {
    return fs.readFileSync(this.path(path), "utf8");
  }

  has(path: string) {
    return fs.lstatSync(this.path(path), { throwIfNoEntry: false }) !== undefined;
  }

  remove(path: string) {
    fs.rmSync(this.path(path), { recursive: true });
  }

  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  commit(daysAgo = 0, message = "change") {
    const date = `${Math.floor((Date.now() - daysAgo * DAY) / 1000)} +0000`;
    this.git("add", "-A");
    execFileSync("git", ["commit", "-q", "--allow-empty", "-m", message], {
      cwd: this.root,
      env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    });
  }

  /** The mode and content of every file and symlink, but for git's and Squad's own state. */
  snapshot(folder = "", found: Record<string, string> = {}) {
    for (const entry of fs.readdirSync(this.path(folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if ([".git", ".state", ".cache"].includes(entry.name)) continue;
      if (entry.isDirectory()) this.snapshot(path, found);
      else if (entry.isSymbolicLink()) found[path] = `-> ${fs.readlinkSync(this.path(path))}`;
      else if (entry.isFile()) {
        const hash = createHash("sha256")
          .update(fs.readFileSync(this.path(path)))
          .digest("hex");
        found[path] = `${fs.statSync(this.path(path)).mode.toString(8)} ${hash}`;
      }
    }
    return found;
  }

  /** Runs the built `squad` command. */
  run(args: string[], { status = 0, cwd = "", input = "", env = {} }: RunOptions = {}): CommandResult {
    const result = spawnSync(process.execPath, [CLI, ...args], {
      cwd: this.path(cwd),
      env: this.environment(env),
      encoding: "utf8",
      maxBuffer: 1 << 30,
      input,
    });
    if (status !== null && result.status !== status) {
      throw new Error(
        `squad ${args.join(" ")}: exit ${result.status}, not ${status}\n${result.stdout}${result.stderr}`,
      );
    }
    return result;
  }

  json(args: string[], options?: RunOptions) {
    return JSON.parse(this.run([...args, "--json"], options).stdout);
  }

  /** Starts the built `squad` command without waiting for it. */
  start(args: string[], options: SpawnOptions = {}) {
    const env = this.environment(options.env);
    return spawn(process.execPath, [CLI, ...args], { cwd: this.root, stdio: "ignore", ...options, env });
  }

  /** A clean environment: nothing of the developer's reaches the command. */
  environment(extra: NodeJS.ProcessEnv = {}) {
    const git = Object.entries(process.env).filter(([name]) => /^GIT_(CONFIG|AUTHOR|COMMITTER)_/.test(name));
    return { PATH: process.env.PATH, HOME: dirname(this.root), ...Object.fromEntries(git), ...extra };
  }
}

/** A zombie counts as ended: in a container there may be no one to collect it. */
export function isRunning(pid: number) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (state.error) throw state.error;
  return /^\s*[^Z\s]/.test(state.stdout);
}
