import { cancel, intro, isCancel, multiselect, outro, select, text } from "@clack/prompts";
import { nameProblem } from "@squad/config";
import type { InstalledProgram, ProgramName } from "@squad/programs";
import { type InitChoices, type Inspection, listTemplates, PROJECT_TYPES, TEAMS } from "@squad/scaffold";
import { commaList } from "../../../options.ts";
import type { InitOptions } from "./options.ts";

class Cancelled extends Error {}

/** Asks for what the flags left open. Gives null if the user backs out. */
export async function askForChoices(
  found: Inspection,
  given: InitChoices,
  team: InitOptions["team"],
  programs: InstalledProgram[],
): Promise<InitChoices | null> {
  intro(`Set up a team of agents for ${found.name}`);
  try {
    const type = await answer((signal) =>
      select({
        signal,
        message: "What kind of project is this?",
        initialValue: found.type,
        options: PROJECT_TYPES.map(({ type, label }) => ({
          value: type,
          label,
          hint: type === found.type && type !== "other" ? "detected" : undefined,
        })),
      }),
    );
    const agents = given.agents ?? (await askForAgents(team));
    const program = given.program ?? (await askForProgram(programs));
    const workflows = given.workflows ?? (await askForWorkflows(found));
    outro("Setting up");
    return { ...given, type, agents, program, workflows };
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel("Cancelled. Nothing was written.");
    return null;
  }
}

async function askForAgents(team: InitOptions["team"]): Promise<string[]> {
  const size =
    team ??
    (await answer((signal) =>
      select({
        signal,
        message: "Who is on the team?",
        options: [
          { value: "starter", label: `Starter: ${TEAMS.starter.join(", ")}` },
          { value: "standard", label: `Standard: ${TEAMS.standard.join(", ")}` },
          { value: "custom", label: "Custom: pick the agents" },
        ],
      }),
    ));
  if (size !== "custom") return TEAMS[size];
  const picked = await answer((signal) =>
    multiselect({
      signal,
      message: "Which agents?",
      options: optionsOf("agent"),
      initialValues: TEAMS.starter,
      required: false,
    }),
  );
  const own = await answer((signal) =>
    text({
      signal,
      message: "Any agents of your own? Put commas between their names.",
      placeholder: picked.length > 0 ? "none" : undefined,
      validate: (typed = "") => {
        const names = commaList(typed);
        if (picked.length + names.length === 0) return "A team needs an agent. Name at least one.";
        return names.map((name) => nameProblem(name)).find(Boolean) ?? undefined;
      },
    }),
  );
  return [...picked, ...commaList(own)];
}

async function askForProgram(programs: InstalledProgram[]): Promise<ProgramName | undefined> {
  if (programs.length === 0) return undefined;
  const chosen = await answer((signal) =>
    select<ProgramName | "none">({
      signal,
      message: "Which program does the team's tasks?",
      options: [
        ...programs.map(({ name, title }) => ({ value: name, label: title, hint: "on your own login" })),
        { value: "none", label: "None for now" },
      ],
    }),
  );
  return chosen === "none" ? undefined : chosen;
}

async function askForWorkflows({ workflows }: Inspection): Promise<string[]> {
  if (workflows.length === 0) return [];
  const options = optionsOf("workflow").filter(({ value }) => workflows.some((name) => name === value));
  const each = options.map(({ value, label }) => ({ value: [value], label }));
  return answer((signal) =>
    select<string[]>({
      signal,
      message: "Add GitHub workflows?",
      options: [
        { value: [], label: "No" },
        ...each,
        ...(each.length > 1 ? [{ value: workflows, label: "All of them" }] : []),
      ],
    }),
  );
}

function optionsOf(kind: "agent" | "workflow"): { value: string; label: string }[] {
  return listTemplates(kind).map(({ name, about }) => ({ value: name, label: `${name}: ${about}` }));
}

async function answer<T>(ask: (signal: AbortSignal) => Promise<T>): Promise<Exclude<T, symbol>> {
  // Ctrl-D closes the input with no answer, and Node would then exit with the cursor hidden.
  const closed = new AbortController();
  const abort = (): void => closed.abort();
  process.once("beforeExit", abort);
  const value = await ask(closed.signal).finally(() => process.off("beforeExit", abort));
  if (isCancel(value)) throw new Cancelled();
  return value as Exclude<T, symbol>;
}
