import { resolve } from "node:path";
import { findProjectRoot } from "@squad/config";
import { supervise } from "@squad/processes";
import { programsOnPath } from "@squad/programs";
import { howToInstall } from "@squad/programs/internal";
import { type InitChoices, type Inspection, initProject, inspectProject, TEAMS } from "@squad/scaffold";
import { UsageError } from "../../../errors.ts";
import type { Outcome } from "../../../output/print.ts";
import { findSquad } from "./find-squad.ts";
import type { InitOptions } from "./options.ts";
import { report } from "./report.ts";

interface SetUpRequest {
  cwd: string;
  dir?: string;
  options: InitOptions;
  json: boolean;
  warn(message: string): void;
  /** The running program, where that is `squad` itself. */
  squadScript?: string;
}

const INTERRUPTED = 130;

/** The flow of `create-squad` and `squad init`: a flag wins, then `--yes`, then a question. Gives nothing if cancelled. */
export async function setUp(request: SetUpRequest): Promise<Outcome | undefined> {
  const { cwd, dir, options } = request;
  const root = dir === undefined ? findProjectRoot(cwd) : resolve(cwd, dir);
  const found = inspectProject(root);
  const given = choicesOf(options, found);
  const settled = options.yes || (found.config !== null && found.agents.length > 0);
  if (settled && options.team === "custom" && !options.agents) {
    throw new UsageError("A custom team needs its agents named, as in --agents lead,backend.");
  }
  if (!settled && (request.json || !process.stdin.isTTY || !process.stdout.isTTY)) {
    throw new UsageError("There is no terminal to ask questions in. Add --yes to take the defaults.");
  }
  const installed = programsOnPath();
  // A config that exists is not rewritten, so it is offered no program.
  const offered = options.with || found.config ? [] : installed;
  const choices = settled
    ? { ...given, program: given.program ?? offered[0]?.name }
    : await (await import("./questions.ts")).askForChoices(found, given, options.team, offered);
  if (!choices) {
    process.exitCode = INTERRUPTED;
    return undefined;
  }
  const data = await uninterrupted(() => initProject(root, choices));
  if (options.workflows === true && !found.workflows.includes("ci") && !found.config) request.warn(whyNoCi(found));
  for (const warning of data.warnings) request.warn(warning);
  const program = found.config ? null : (choices.program ?? null);
  if (program && !installed.some(({ name }) => name === program))
    request.warn(`${program} is not on your PATH. ${howToInstall(program)}`);
  const needsCommit = program !== null && !request.json && !(await hasCommit(root));
  const squad = request.json ? null : await findSquad(request.squadScript);
  return {
    data: { ...data, program },
    view: () => (squad ? report(data, { root, cwd }, squad, { chosen: program, installed, needsCommit }) : []),
  };
}

function choicesOf({ team, agents, workflows, format, with: program }: InitOptions, found: Inspection): InitChoices {
  const preset = team && team !== "custom" ? TEAMS[team] : undefined;
  return {
    agents: preset ? [...preset, ...(agents ?? [])] : agents,
    workflows: workflows === true ? found.workflows : workflows === false ? [] : workflows,
    format,
    program: program === "none" ? undefined : program,
  };
}

async function hasCommit(root: string): Promise<boolean> {
  const exit = await supervise("git", ["rev-parse", "--verify", "HEAD"], { cwd: root }).catch(() => null);
  return exit?.status === 0;
}

function whyNoCi({ ci, workflows }: Inspection): string {
  return workflows.length === 0
    ? "No workflow was added: GitHub runs only those at the top of a repository, and this project is below it."
    : `The ci workflow was left out, since the project has ${ci}. "squad add workflow ci" adds it all the same.`;
}

/** Writing takes a moment, and Ctrl-C in that moment would leave half a team. */
async function uninterrupted<T>(work: () => Promise<T>): Promise<T> {
  const carryOn = (): void => {};
  process.on("SIGINT", carryOn);
  try {
    return await work();
  } finally {
    process.off("SIGINT", carryOn);
  }
}
