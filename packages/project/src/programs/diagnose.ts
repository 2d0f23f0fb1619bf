import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { CompiledTeam, Problem } from "@squad/config";
import { type InstalledProgram, type ProgramName, programsOnPath, type TrustState } from "@squad/programs";
import { askVersion, howToInstall, TRUST_READERS, TRUST_STEPS } from "@squad/programs/internal";
import { HOOK_SCRIPT_PATH, REGISTRATIONS } from "@squad/scaffold/internal";
import type { Context } from "../context.ts";

export interface ProgramDiagnosis extends InstalledProgram {
  /** Null if it gave none. */
  version: string | null;
  /** Whether it will run the progress hook in this project. */
  hook: TrustState;
  /** Whether it will start `squad mcp` there. */
  mcp: TrustState;
}

/** Checks each agent program that is installed, or that the team names. */
export async function diagnosePrograms(
  context: Context,
  team: CompiledTeam | undefined,
): Promise<{ programs: ProgramDiagnosis[]; problems: Problem[]; notes: Problem[] }> {
  const { root } = context.layout;
  const installed = programsOnPath();
  const wanted = namedPrograms(team);
  const problems: Problem[] = wanted
    .filter(({ name }) => !installed.some((program) => program.name === name))
    .map(({ name, key }) => ({
      file: team?.file ?? "",
      key,
      message: `${name} is not on your PATH.`,
      fix: howToInstall(name),
    }));
  const notes: Problem[] = [];
  const repository = await context.repository();
  const top = repository ? resolve(repository.folder, repository.prefix.replace(/[^/]+/g, "..")) : undefined;
  const started = await Promise.all(
    installed.map(async (program) => ({ ...program, ...(await askVersion(program.path)) })),
  );
  const programs = started.map(({ failure, ...program }) => {
    const { name, title, path } = program;
    if (failure) {
      const findings = wanted.some((named) => named.name === name) ? problems : notes;
      findings.push({ file: path, key: "", message: `${title} does not start. ${failure}`, fix: howToInstall(name) });
    }
    const { settings } = REGISTRATIONS[name];
    const hookFile = hasHook(join(root, settings)) ? join(root, settings) : null;
    const trust = TRUST_READERS[name]({ root, top, hookFile, environment: process.env });
    if (trust.hook === "untrusted") {
      const message = `${title} will not run the progress hook until you trust it.`;
      notes.push({ file: settings, key: "", message, fix: TRUST_STEPS[name].hook });
    }
    if (trust.mcp === "untrusted") {
      const message = `${title} will not start Squad's MCP server until you trust it.`;
      notes.push({ file: "", key: "", message, fix: TRUST_STEPS[name].mcp });
    }
    return { ...program, ...trust };
  });
  return { programs, problems, notes };
}

function namedPrograms(team: CompiledTeam | undefined): { name: ProgramName; key: string }[] {
  return [
    { name: team?.team.program, key: "team.program" },
    ...(team?.agents ?? []).map(({ name, onProgram }) => ({ name: onProgram?.program, key: `agents.${name}.program` })),
  ].flatMap(({ name, key }) => (name ? [{ name, key }] : []));
}

function hasHook(file: string): boolean {
  try {
    return statSync(file).isFile() && readFileSync(file, "utf8").includes(HOOK_SCRIPT_PATH);
  } catch {
    return false;
  }
}
