import type { Project } from "@squad/project";
import type { AppliedPlan, Plan, PlannedTask, PlanOptions } from "@squad/team";
import { count, shortener, some, squadCommand } from "@squad/words";
import type { Invocation } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import { type Block, caution, command, good, quiet, strong } from "../../output/blocks.ts";
import { keptApart } from "./kept-apart.ts";
import { mermaidOf } from "./mermaid.ts";
import { typedPath, withTeam } from "./with-team.ts";

type Options = PlanOptions & { format: "text" | "mermaid"; apply?: boolean };

const MOST_TASKS_SHOWN = 500;
const MOST_NOTES_SHOWN = 10;
const LONGEST_TITLE = 70;
// Node cannot build a string that is much longer.
const MOST_JSON_BYTES = 500e6;
const RUN_TEAM = "the lead and the reviewer build nothing, and workers make it up to four";

export const plan = withTeam<Options>(async (team, invocation) => {
  const { args, options, cwd } = invocation;
  const project = await invocation.project();
  const targets = cwd === project.root ? args : args.map((target) => typedPath(cwd, target));
  const result = options.apply ? await team.applyPlan(targets, options) : await team.plan(targets, options);
  for (const line of warningLines(result)) invocation.warn(line);
  if (invocation.json) refuseIfTooLong(result, options.apply === true);
  const data = { applied: options.apply === true, ...result };
  if (options.format === "mermaid") {
    const lines = mermaidOf(result);
    return { data: { ...data, mermaid: lines.join("\n") }, view: () => lines };
  }
  const hasAgents = result.waves.some((wave) => wave.some(({ agent }) => agent));
  const program = hasAgents && !invocation.json ? await programOf(project) : undefined;
  return { data, view: () => [...planView(result), ...nextSteps(result, invocation, program)] };
});

/** Two parallel phases of n tasks have n² dependencies, and `dependsOn` spells each of them out. */
function refuseIfTooLong({ waves, blockers }: Plan, isSaved: boolean): void {
  const lists = [...waves.flat().map(({ dependsOn }) => dependsOn), ...blockers.map(({ waitsFor }) => waitsFor)];
  const punctuation = 14;
  const bytes = lists.reduce((sum, ids) => sum + ids.length * ((ids[0]?.length ?? 0) + punctuation), 0);
  if (bytes <= MOST_JSON_BYTES) return;
  const cause = `${isSaved ? "the plan is saved, but it" : "this plan"} has too many dependencies to print as JSON (${Math.round(bytes / 1e6)} MB)`;
  throw new UsageError(`${cause}. Leave out --json, or put a task that is not [P] between its parallel phases.`);
}

/** A plan needs no config, so a faulty one only costs a remark. */
async function programOf(project: Project): Promise<string | undefined> {
  return (await project.configSection("team").catch(() => undefined))?.program;
}

function warningLines({ warnings = [] }: Plan): string[] {
  const lines = warnings.slice(0, MOST_NOTES_SHOWN).map(({ path, line, message }) => `${path}:${line}: ${message}`);
  const hidden = warnings.length - lines.length;
  return hidden > 0 ? [...lines, `There are ${hidden} more warnings. Add --json to list them.`] : lines;
}

export function planView(plan: Plan): Block[] {
  const { waves, undeclared, blockers } = plan;
  const tasks = waves.flat();
  const short = shortener([...tasks, ...blockers].map(({ id }) => id));
  // The tasks of a phase share one list, which may be long.
  const lists = new Map<string[], string>();
  const named = (ids: string[]): string => lists.get(ids) ?? lists.set(ids, some(ids.map(short))).get(ids) ?? "";
  const agents = new Set(tasks.flatMap(({ agent }) => agent ?? []));
  const row = ({ id, agent, title, dependsOn }: PlannedTask, wave: string): string[] => [
    wave,
    short(id),
    ...(agents.size > 0 ? [agent ?? ""] : []),
    title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE - 1)}…` : title,
    named(dependsOn),
  ];
  const rows = waves
    .flatMap((wave, n) => wave.map((task, i) => [task, i === 0 ? String(n + 1) : ""] as const))
    .slice(0, MOST_TASKS_SHOWN)
    .map(([task, wave]) => row(task, wave));
  const head = ["WAVE", "TASK", ...(agents.size > 0 ? ["AGENT"] : []), "TITLE", "AFTER"];
  const team = agents.size > 0 ? `, ${count(agents.size, "agent")}` : "";
  return [
    { head, rows, numeric: [0] },
    ...more(tasks.length - MOST_TASKS_SHOWN),
    ...notes(
      "Kept apart, because they share files:",
      keptApart(plan).map(({ a, b, files }) => `${short(a)} and ${short(b)}: ${some(files)}`),
    ),
    ...notes(
      "Blocked, and left out:",
      blockers.map(
        ({ id, waitsFor, onHold }) => `${short(id)} ${onHold ? `is ${onHold}` : `waits for ${named(waitsFor)}`}`,
      ),
    ),
    ...notes(
      "These declare no files, so they may collide (--strict runs each alone):",
      undeclared.length > 0 && tasks.length > waves.length ? [some(undeclared.map(short), MOST_NOTES_SHOWN)] : [],
    ),
    ...(tasks.length > 0
      ? ["", strong(`${count(tasks.length, "task")} in ${count(waves.length, "wave")}${team}.`)]
      : []),
    ...parallelismLines(plan),
  ];
}

function parallelismLines({ parallelism }: Plan): string[] {
  if (!parallelism?.limit) return [];
  const { average, widest, longestChain, limit, file } = parallelism;
  const cause = {
    order: `their order: ${longestChain} must be done one after another`,
    files: `${file}, which they share`,
    agents: "the number of agents",
    undeclared: "tasks that declare no files, which --strict runs alone",
  }[limit];
  const width =
    widest === 1 ? "They run one at a time" : `On average ${average} run in parallel, and at most ${widest}`;
  return [`${width}. What holds them back most is ${cause}.`];
}

function notes(title: string, lines: string[]): Block[] {
  const shown = lines.slice(0, MOST_NOTES_SHOWN).map((line) => `  ${line}`);
  return lines.length > 0 ? ["", caution(title), ...shown, ...more(lines.length - MOST_NOTES_SHOWN)] : [];
}

function more(hidden: number): Block[] {
  return hidden > 0 ? [quiet("  and more: add --json to list them")] : [];
}

function nextSteps(
  result: Plan | AppliedPlan,
  { args, options, typed }: Invocation<Options>,
  program: string | undefined,
): Block[] {
  if (result.waves.length === 0) {
    if (result.blocked.length > 0)
      return [["Nothing can start. To see what can: ", command("squad task list --ready")]];
    return [[`There is no open task in ${some(args)}. To add one: `, command("squad task add --help")]];
  }
  if ("assigned" in result) {
    const given = result.assigned.map(({ task, agent }) => `${agent} has ${task}`);
    return [
      good(`Saved as session ${result.session?.id}${given.length > 0 ? `: ${some(given, 8)}` : ""}.`),
      ["Each agent takes its tasks with: ", command("squad task claim --agent <name>")],
      ["To follow them: ", command("squad team watch")],
    ];
  }
  const agents = options.agents ? ["--agents", options.agents.join(",")] : [];
  return [
    ["To hand it out: ", command(squadCommand(...typed.filter((word) => word !== "--dry-run"), "--apply"))],
    ["To have Squad carry it out: ", command(squadCommand("team", "run", ...args, ...agents))],
    ...(program && !options.agents ? [quiet(`A run with ${program} has its own team: ${RUN_TEAM}.`)] : []),
  ];
}
