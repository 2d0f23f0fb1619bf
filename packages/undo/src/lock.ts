import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning, ownIdentity } from "@squad/processes";
import { look, namesIn } from "./files.ts";
import { attempt } from "./obstacle.ts";

const HEARTBEAT_MS = 2000;
const SILENT_FOR_TOO_LONG_MS = 60_000;
const MENTION_AFTER_MS = 2000;
const CLAIM = /^\d+(-[0-9a-f]+){3}$/;

export interface LockOptions {
  signal?: AbortSignal | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/**
 * Takes the lock, and gives the function that releases it. Each contender makes an empty file named for its process,
 * and holds the lock if it then sees no other living one. As no name is used twice, clearing the claim of a dead
 * process cannot hit a new one, and needs no waiting period.
 */
export async function takeLock(folder: string, { signal, onWarning }: LockOptions): Promise<() => void> {
  const name = `${ownIdentity()}-${randomBytes(4).toString("hex")}`;
  const claim = join(folder, name);
  let mentionAt = Date.now() + MENTION_AFTER_MS;
  for (;;) {
    signal?.throwIfAborted();
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(claim, "");
    const rival = fs.readdirSync(folder).find((other) => other !== name && isHeld(folder, other));
    if (!rival) break;
    fs.unlinkSync(claim);
    if (Date.now() > mentionAt) {
      mentionAt = Number.POSITIVE_INFINITY;
      onWarning?.(`Waiting for process ${Number.parseInt(rival, 10)}, which is changing this project's files.`);
    }
    await sleep(5 + Math.random() * 45);
  }
  const beat = (): boolean => attempt(() => fs.utimesSync(claim, new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    fs.rmSync(claim, { force: true });
  };
}

/** Whether a running process holds the lock, or waits for it. */
export function isLocked(folder: string): boolean {
  return namesIn(folder).some((name) => isHeld(folder, name));
}

/** Whether a claim's process is running. The claim of one that is not is cleared. */
function isHeld(folder: string, name: string): boolean {
  if (!CLAIM.test(name)) return false;
  const claim = join(folder, name);
  const isBeating = (): boolean => Date.now() - (look(claim)?.mtimeMs ?? 0) < SILENT_FOR_TOO_LONG_MS;
  // Windows soon gives a process's id to another, and does not say when that one started.
  const running = isRunning(name);
  const held = running === null || (running && process.platform === "win32") ? isBeating() : running;
  if (!held) attempt(() => fs.unlinkSync(claim));
  return held;
}
