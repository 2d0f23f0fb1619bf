import { resolveEnv } from "@squad/config";
import { type AgentProgram, type ProgramWorker, programsOnPath, programWorker } from "@squad/programs";
import { findProgram, PROGRAM_NAMES } from "@squad/programs/internal";
import type { Context } from "../context.ts";

export interface ProgramChoice {
  /** What `--with` named. Default: `team.program`, else the first program that an agent has. */
  program?: string | undefined;
  /** Default: `team.verify`. */
  verify?: string | undefined;
  allowShell?: boolean | undefined;
}

/** A worker on the programs that the choice and the config name, or null if they name none. */
export async function configuredProgramWorker(context: Context, choice: ProgramChoice): Promise<ProgramWorker | null> {
  const project = context.project();
  const named = choice.program === undefined ? undefined : findProgram(choice.program).name;
  const team = project.hasConfig() ? await project.config() : undefined;
  const settings = (team?.agents ?? []).flatMap(({ name, onProgram }) => (onProgram ? [{ name, onProgram }] : []));
  const program = named ?? team?.team.program ?? settings.map(({ onProgram }) => onProgram.program).find(Boolean);
  if (!program) return null;
  const agents = settings.map(({ name, onProgram }): [string, AgentProgram] => [
    name,
    {
      program: onProgram.program,
      args: resolveEnv(onProgram.args, `agents.${name}.programArgs`),
      model: resolveEnv(onProgram.model, `agents.${name}.model`),
    },
  ]);
  return programWorker({
    program,
    agents: Object.fromEntries(agents),
    verify: choice.verify ?? team?.team.verify,
    allowShell: choice.allowShell,
  });
}

/** For an error about having nobody to do the work. */
export function howToChooseProgram(): string {
  const [first, ...others] = programsOnPath().map(({ name }) => name);
  if (!first)
    return `No agent program is on your PATH. Install one of ${PROGRAM_NAMES.join(", ")}, and name it with --with.`;
  return `On your PATH: ${[first, ...others].join(", ")}. To use one, add: --with ${first}`;
}
