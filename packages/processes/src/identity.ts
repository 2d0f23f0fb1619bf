import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** This process's id, its machine and when it started. No other process ever has the same. */
export function ownIdentity(): string {
  return [process.pid, machineId(), startOf(process.pid) ?? "0"].join("-");
}

/** Null for a process of another machine or container, which cannot be seen from here. */
export function isRunning(identity: string): boolean | null {
  const [pid, machine, claimedStart] = identity.split("-");
  if (machine !== machineId()) return null;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return false;
  }
  const start = startOf(Number(pid));
  return start === null || claimedStart === "0" || start === claimedStart;
}

/** Those of all the processes that can be seen, as one text. Empty on Windows. */
export function commandLines(): string {
  if (process.platform === "win32") return "";
  if (process.platform !== "linux") return ps("-axww", "-o", "command=");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => orEmpty(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")).replaceAll("\0", " "))
    .join("\n");
}

/** Tells a process from a later one with its id, and from its own unreaped remains. Null if the system will not say. */
function startOf(pid: number): string | null {
  if (process.platform === "linux") {
    // The fields after the command's name, which may itself hold spaces and brackets: see proc_pid_stat(5).
    const fields = orEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8"))
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] ? digest([fields[19], fields[0].startsWith("Z")]) : null;
  }
  if (process.platform === "win32") return null;
  const [state, ...start] = ps("-o", "state=", "-o", "lstart=", "-p", String(pid)).trim().split(/\s+/);
  return state ? digest([start, state.startsWith("Z")]) : null;
}

function ps(...args: string[]): string {
  const env = { PATH: "/bin:/usr/bin", TZ: "UTC", LC_ALL: "C" };
  return spawnSync("ps", args, { encoding: "utf8", env, maxBuffer: Number.POSITIVE_INFINITY }).stdout ?? "";
}

function machineId(): string {
  return digest([hostname(), orEmpty(() => readlinkSync("/proc/self/ns/pid"))]);
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
