import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Repository } from "@squad/git";
import { isRunning, ownIdentity } from "@squad/processes";
import { namesIn } from "./disk.ts";

function stateFolder(): string {
  const { XDG_STATE_HOME: given = "", LOCALAPPDATA: local } = process.env;
  if (isAbsolute(given)) return join(given, "squad");
  return join(process.platform === "win32" && local ? local : join(homedir(), ".local", "state"), "squad");
}

export function defaultWorktreesFolder({ commonDir }: Repository): string {
  const name = basename(basename(commonDir) === ".git" ? dirname(commonDir) : commonDir);
  return join(stateFolder(), "worktrees", `${plainWords(name)}-${digest(commonDir)}`);
}

/** A name that is safe in a path on any system, and differs for each text. */
export function folderName(text: string): string {
  const plain = plainWords(text);
  return plain === text ? text : `${plain}-${digest(text)}`;
}

function plainWords(text: string): string {
  return (
    text
      .slice(0, 30)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? ["x"]
  ).join("-");
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 8);
}

export interface Slot {
  number: number;
  release(): void;
}

/**
 * The lowest number from 1 that none of the user's live runs holds, in any repository. Each claimant first writes its
 * claim and then looks for others, so two can both step back from a number but never both keep it.
 */
export function takeSlot(folder = join(stateFolder(), "slots")): Slot {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let number = 1; ; number++) {
    const claim = `${number}.${ownIdentity()}.${randomUUID()}`;
    const release = (): void => rmSync(join(folder, claim), { force: true });
    writeFileSync(join(folder, claim), "");
    const others = namesIn(folder).filter((name) => name !== claim && name.startsWith(`${number}.`));
    const holders = others.map((name) => ({ name, isAlive: isRunning(name.split(".")[1] ?? "") }));
    for (const { name, isAlive } of holders) if (isAlive === false) rmSync(join(folder, name), { force: true });
    if (!holders.some(({ isAlive }) => isAlive)) return { number, release };
    release();
  }
}
