import { relative, sep } from "node:path";
import type { InstalledProgram, ProgramName } from "@squad/programs";
import { type InitResult, PROJECT_TYPES } from "@squad/scaffold";
import { pathArgument, shellCommand } from "@squad/words";
import { command, good, type Line, quiet } from "../../../output/blocks.ts";
import type { SquadAccess } from "./find-squad.ts";

export const WORKFLOW_NEEDS =
  "Before you push, set the repository variable SQUAD_SOURCE to Squad's git URL: git+https://<host>/<path>.git#<commit>";

type Step = readonly [command: string, remark: string];

const STATUS: Step = ["status", "see the team"];
const START: Step = ["start", "work with it"];
const DRAFT: Step = ['team draft "<your idea>"', "write a spec and its tasks"];
const RUN: Step = ["team run <the draft's folder>", "build them, on one new branch"];

interface Programs {
  /** The one that the new config names. */
  chosen: ProgramName | null;
  installed: InstalledProgram[];
  needsCommit: boolean;
}

export function report(
  result: InitResult,
  place: { root: string; cwd: string },
  squad: SquadAccess,
  programs: Programs,
): Line[] {
  const changed = result.files.filter((file) => file.status !== "kept");
  const team = result.agents.join(", ");
  const summary: Line[] =
    changed.length === 0
      ? [[`This project has its team already: ${team}. Nothing was changed.`]]
      : [
          ...(place.root === place.cwd ? [] : [[`Folder: ${place.root}`]]),
          [describeProject(result)],
          [],
          ...result.files.map(
            ({ path, status }): Line => ["  ", (status === "kept" ? quiet : good)(status.padEnd(10)), path],
          ),
          [],
          [`The team is ready: ${team}. Commit these files to share it.`],
          ...describeProgram(programs),
          ...(changed.some(({ path }) => path.startsWith(".github/workflows/")) ? [[WORKFLOW_NEEDS]] : []),
        ];
  if (changed.length === 0 && place.cwd.startsWith(place.root + sep)) {
    summary.push([`That is the team of ${place.root}. To give this folder its own, add "." to the command.`]);
  }
  return [...summary, [], ...nextSteps(place, squad, programs.chosen ? [DRAFT, RUN] : [STATUS, START])];
}

function describeProject({ type, testCommand, specFolders }: InitResult): string {
  const label = PROJECT_TYPES.find((known) => known.type === type)?.label;
  return `Project: ${label}. Tests: ${testCommand ?? "none found"}. Specs: ${specFolders.join(", ") || "none found"}.`;
}

function describeProgram({ chosen, installed, needsCommit }: Programs): Line[] {
  if (!chosen) return [];
  const title = installed.find(({ name }) => name === chosen)?.title ?? chosen;
  const others = installed.map(({ name }) => name).filter((name) => name !== chosen);
  const choice = others.length > 0 ? ` For another (${others.join(", ")}), change team.program in the config.` : "";
  return [
    [`${title} does its tasks, on your own login.${choice}`],
    ...(needsCommit ? [["It works from your last git commit, and there is none yet. Make one first."]] : []),
  ];
}

function nextSteps(
  { root, cwd }: { root: string; cwd: string },
  { onPath, script }: SquadAccess,
  steps: Step[],
): Line[] {
  const width = Math.max(...steps.map(([name]) => name.length));
  const step = (text: string, remark?: string): Line => ["  ", command(text), remark ? quiet(`  # ${remark}`) : ""];
  const path = relative(cwd, root);
  const inside = /^(\.\.[\\/]?)*$/.test(path);
  const commands = (squad: string): Line[] => [
    ...(inside ? [] : [step(shellCommand("cd", pathArgument(path)))]),
    ...steps.map(([name, remark]) => step(`${squad} ${name.padEnd(width)}`, remark)),
  ];
  if (onPath === "this") return [["Next:"], ...commands("squad")];
  const trouble = onPath === "other" ? "on your PATH is another tool or version" : "is not installed";
  return [
    [`The squad command ${trouble}. To get it, run this in a clone of Squad's repository:`],
    step('npm install --global --allow-git=all "git+file://$PWD"'),
    ...(script
      ? [["Until then:"], ...commands(shellCommand("node", script))]
      : [["Then, from here:"], ...commands("squad")]),
  ];
}
