import { isSquadError } from "@squad/errors";
import { type ProgramWorker, programWorker } from "@squad/programs";
import { findProgram, isProgramName, PROGRAM_NAMES } from "@squad/programs/internal";
import type { Budget } from "@squad/run";
import { commandWorker, RunError, type RunOptions, type Worker } from "@squad/team";
import { type Context, once } from "../context.ts";
import { configuredProgramWorker, howToChooseProgram } from "../programs/worker.ts";
import { requireCounted } from "./budget.ts";
import { guidanceOf } from "./guidance.ts";
import type { ProjectRunOptions } from "./part.ts";

type Staffing = Pick<RunOptions, "worker" | "review" | "fillsTeam" | "checkAgents" | "guidance">;

export function doesTasksHere({ remote, exec, with: program }: ProjectRunOptions): boolean {
  return remote === undefined || exec !== undefined || program !== undefined;
}

/** Who does the tasks, and who reviews them. `options.review` and `.verify` have the config's defaults. */
export async function chooseWorkers(
  context: Context,
  options: ProjectRunOptions,
  budget: Budget | undefined,
): Promise<Staffing> {
  const { exec, reviewExec, review, verify, allowShell } = options;
  if (budget && exec !== undefined) {
    throw new RunError(
      "bad-run-option",
      "A command reports no usage, so a budget cannot stop it. Name a program with --with.",
    );
  }
  const configured = (): Promise<ProgramWorker | null> =>
    configuredProgramWorker(context, { program: options.with, verify, allowShell });
  const worksHere = doesTasksHere(options);
  const programs = exec === undefined && worksHere ? await configured() : null;
  const ownAgents = once(() => startOwnAgents(context, allowShell));

  async function chooseReviewer(): Promise<RunOptions["review"]> {
    if (reviewExec !== undefined) return { worker: () => commandWorker(reviewExec) };
    if (review === undefined || review === "me") return review;
    const agent = isProgramName(review) ? undefined : await charteredAgent(context, review);
    const reviewer = agent
      ? await configured()
      : programWorker({ program: findProgram(review).name, verify, allowShell });
    reviewer?.requirePrograms([agent ?? review]);
    requireCounted(budget, reviewer, [agent ?? review]);
    return { agent, worker: () => reviewer ?? ownAgents() };
  }

  return {
    worker: () => (exec === undefined ? (programs ?? ownAgents()) : commandWorker(exec)),
    review: await chooseReviewer(),
    fillsTeam: programs !== null,
    checkAgents(agents): void {
      programs?.requirePrograms(agents);
      if (worksHere) requireCounted(budget, programs, agents);
    },
    // Squad's own agents have their charter and the decisions already.
    guidance: exec === undefined && !programs && worksHere ? undefined : guidanceOf.bind(null, context),
  };
}

async function charteredAgent({ project }: Context, written: string): Promise<string> {
  const names = (await project().charteredAgents()).map(({ name }) => name);
  const name = names.find((each) => each.toLowerCase() === written.toLowerCase());
  if (name) return name;
  const choices = ["me", ...PROGRAM_NAMES, ...names].join(", ");
  throw new RunError(
    "bad-run-option",
    `The reviewer ${JSON.stringify(written)} is neither a program nor an agent. Choose one of: ${choices}`,
  );
}

async function startOwnAgents({ project }: Context, allowShell: boolean | undefined): Promise<Worker> {
  if (!project().hasConfig()) {
    throw new RunError(
      "no-worker",
      `This project has no Squad agents. Name a coding agent with --with, or its command with --exec.\n${howToChooseProgram()}`,
    );
  }
  try {
    return await project().agentWorker({ allowShell });
  } catch (error) {
    if (isSquadError(error) && error.name !== "ConfigError") error.message += `\n${howToChooseProgram()}`;
    throw error;
  }
}
