import { type CompiledTeam, ConfigError, type Problem } from "@squad/config";
import type { Context } from "../context.ts";
import { diagnosePrograms, type ProgramDiagnosis } from "../programs/diagnose.ts";
import { setupNotes } from "./setup-notes.ts";
import { teamNotes, teamProblems } from "./team-findings.ts";

export interface Diagnosis {
  /** What will make a command fail. */
  problems: Problem[];
  /** What works, but could be better. */
  notes: Problem[];
  /** The agent programs on `PATH`, if there are any. */
  programs?: ProgramDiagnosis[];
}

export async function diagnose(context: Context): Promise<Diagnosis> {
  const own = await diagnoseTeam(context);
  // The hook and the MCP server need no team, so the programs are checked even if it does not load.
  const team = await context
    .project()
    .config()
    .catch(() => undefined);
  const { programs, problems, notes } = await diagnosePrograms(context, team);
  return {
    problems: [...own.problems, ...problems],
    notes: [...own.notes, ...notes],
    ...(programs.length > 0 && { programs }),
  };
}

async function diagnoseTeam(context: Context): Promise<Diagnosis> {
  let team: CompiledTeam;
  try {
    team = await context.project().config();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { problems: error.problems, notes: [] };
  }
  const tasks = await diagnoseTasks(context);
  return {
    problems: [...teamProblems(context.layout.root, team), ...tasks.problems],
    notes: [...team.notes, ...teamNotes(team), ...(await setupNotes(context, team)), ...tasks.notes],
  };
}

async function diagnoseTasks({ project }: Context): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { problems: [], notes: [] };
  try {
    await project().taskLinks();
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (code === "missing-variable") return diagnosis;
    // Another tracker's tasks are no part of the team, which works without them.
    const findings = code === "tasks-unreadable" ? diagnosis.notes : diagnosis.problems;
    findings.push({ file: "", key: "", message: "The tasks cannot be read.", fix: message });
  }
  return diagnosis;
}
