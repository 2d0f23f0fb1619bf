import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { shortId } from "./fingerprint.ts";
import { attempt, codeOf } from "./obstacle.ts";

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
    if (codeOf(error) === "ESRCH") return false;
  }
  const start = startOf(Number(pid));
  return start === null || claimedStart === "0" || start === claimedStart;
}

/** Tells a process from a later one with its id, and from its own unreaped remains. Null if the system will not say. */
function startOf(pid: number): string | null {
  let state: string | undefined;
  let start: unknown;
  if (process.platform === "linux") {
    attempt(() => {
      // The fields after the command's name, which may itself hold spaces and brackets: see proc_pid_stat(5).
      const fields = fs
        .readFileSync(`/proc/${pid}/stat`, "utf8")
        .replace(/^.*\) /s, "")
        .split(" ");
      [state, start] = [fields[0], fields[19]];
    });
  } else if (process.platform !== "win32") {
    const env = { PATH: "/bin:/usr/bin", TZ: "UTC", LC_ALL: "C" };
    const { stdout } = spawnSync("ps", ["-o", "state=", "-o", "lstart=", "-p", String(pid)], { encoding: "utf8", env });
    const fields = (stdout ?? "").trim().split(/\s+/);
    [state, start] = [fields[0], fields.slice(1)];
  }
  return state ? shortId([start, state.startsWith("Z")]) : null;
}

function machineId(): string {
  let processNamespace = "";
  attempt(() => {
    processNamespace = fs.readlinkSync("/proc/self/ns/pid");
  });
  return shortId([hostname(), processNamespace]);
}
