import { resolve } from "node:path";
import { fold } from "@squad/paths";
import type { Worker, WorkResult, WorkUsage } from "@squad/run";
import { attempt } from "./attempt.ts";
import { findProgram, type ProgramName } from "./catalogue.ts";
import { commandsIn } from "./commands.ts";

export interface AgentProgram {
  /** Default: the team's. */
  program?: ProgramName | undefined;
  /** Added to the program's command line. */
  args?: string[] | undefined;
  /** Default: the program's own. */
  model?: string | undefined;
}

export interface ProgramWorkerOptions {
  /** The program of every agent that has none of its own. */
  program: ProgramName;
  /** By agent's name, in any letter case. */
  agents?: Record<string, AgentProgram> | undefined;
  /** A shell line whose commands the agents may run. */
  verify?: string | undefined;
  /** Lets them run any command. */
  allowShell?: boolean | undefined;
}

export interface ProgramWorker extends Worker {
  programOf(agent: string): ProgramName;
  /** Throws a `ProgramError` if the program of one of these agents is not installed. Call it before work starts. */
  requirePrograms(agents: readonly string[]): void;
}

/** A worker that has each agent's program do its tasks, headless and on the user's own login. */
export function programWorker({ program, agents = {}, verify = "", allowShell }: ProgramWorkerOptions): ProgramWorker {
  const settings = new Map(Object.entries(agents).map(([name, setting]) => [fold(name), setting]));
  const programOf = (agent: string): ProgramName => settings.get(fold(agent))?.program ?? program;
  const commands = allowShell ? "any" : commandsIn(verify);
  const reported = new Map<string, WorkUsage>();
  return {
    programOf,
    requirePrograms(names): void {
      for (const name of new Set(names.map(programOf))) findProgram(name);
    },
    async work(assignment): Promise<WorkResult> {
      const { name, path } = findProgram(programOf(assignment.agent), assignment.environment);
      const { args = [], model } = settings.get(fold(assignment.agent)) ?? {};
      return attempt({ name, path: resolve(path), args, model, commands, reported }, assignment);
    },
  };
}
