import { SquadError } from "@squad/errors";
import which from "which";
import type { Program } from "./program.ts";
import { claude } from "./programs/claude.ts";
import { codex } from "./programs/codex.ts";
import { copilot } from "./programs/copilot.ts";
import { gemini } from "./programs/gemini.ts";

/** Each is also the program's command. */
export type ProgramName = "claude" | "codex" | "copilot" | "gemini";

export const PROGRAMS: Record<ProgramName, Program> = { claude, codex, copilot, gemini };
export const PROGRAM_NAMES = Object.keys(PROGRAMS) as readonly ProgramName[];

export type ProgramErrorCode = "unknown-program" | "program-not-found";

export class ProgramError extends SquadError<ProgramErrorCode> {
  override readonly name = "ProgramError";
}

export interface InstalledProgram {
  name: ProgramName;
  /** Such as "Claude Code". */
  title: string;
  path: string;
}

export function isProgramName(name: string): name is ProgramName {
  return Object.hasOwn(PROGRAMS, name);
}

/** Whether the program says what its work costs in dollars. */
export function givesCost(name: ProgramName): boolean {
  return PROGRAMS[name].givesCost;
}

/** The agent programs that are installed. None is started. */
export function programsOnPath(environment: NodeJS.ProcessEnv = process.env): InstalledProgram[] {
  // A copy of Windows's variables keeps their letter case.
  const folders = environment.PATH ?? environment.Path;
  return PROGRAM_NAMES.flatMap((name) => {
    const path = folders ? which.sync(name, { nothrow: true, path: folders }) : null;
    return path ? [{ name, title: PROGRAMS[name].title, path }] : [];
  });
}

/** Throws unless `name` is a program that is installed. */
export function findProgram(name: string, environment?: NodeJS.ProcessEnv): InstalledProgram {
  if (!isProgramName(name)) {
    const choices = PROGRAM_NAMES.join(", ");
    throw new ProgramError(
      "unknown-program",
      `There is no agent program ${JSON.stringify(name)}. Use one of: ${choices}.`,
    );
  }
  const installed = programsOnPath(environment);
  const found = installed.find((program) => program.name === name);
  if (found) return found;
  const others = installed.length > 0 ? ` These are: ${installed.map((program) => program.name).join(", ")}.` : "";
  throw new ProgramError("program-not-found", `${name} is not on your PATH.${others} ${howToInstall(name)}`);
}

export function howToInstall(name: ProgramName): string {
  return `To install ${PROGRAMS[name].title}, run: npm install --global ${PROGRAMS[name].npmPackage}`;
}
