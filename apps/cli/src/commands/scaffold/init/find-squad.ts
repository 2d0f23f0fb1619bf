import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { supervise } from "@squad/processes";
import manifest from "../../../../package.json" with { type: "json" };

/** How the user's next command can reach Squad. */
export interface SquadAccess {
  /** What `squad` means in their shell. Another tool has the same name. */
  onPath: "this" | "other" | "nothing";
  /** A copy of the command that `node` can run, installed or not. */
  script: string | null;
}

// npx and npm scripts add these for one command only.
const PASSING_FOLDER = /node_modules[\\/]\.bin[\\/]?$/;

/** `ownScript` is the running program, where that is `squad` itself. */
export async function findSquad(ownScript?: string): Promise<SquadAccess> {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !PASSING_FOLDER.test(folder));
  const printed: string[] = [];
  // Unlike Node's own spawn, this starts the squad.cmd of Windows too.
  const exit = await supervise("squad", ["--version"], {
    cwd: process.cwd(),
    env: { ...process.env, PATH: folders.join(delimiter) },
    signal: AbortSignal.timeout(10_000),
    onStdout: (text): void => void printed.push(text),
    onStderr(): void {},
  }).catch(() => null);
  // From the bundle of create-squad, in a clone or a git install.
  const sibling = fileURLToPath(new URL("../../cli/dist/index.js", import.meta.url));
  const script = ownScript ?? (existsSync(sibling) ? sibling : null);
  if (!exit) return { onPath: "nothing", script };
  return { onPath: printed.join("").trim() === manifest.version ? "this" : "other", script };
}
