import type { Overview } from "@squad/project";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, command, type Line, quiet, strong } from "../../output/blocks.ts";

export const status: Handler<object> = async ({ project }) => {
  const overview = await (await project()).overview();
  return { data: overview, view: () => view(overview) };
};

function view(overview: Overview): Block[] {
  const { name, file, provider, agents, skills, openTasks, pendingDecisions } = overview;
  const rows = agents.map(({ name, displayName, role, model, routes }) => [
    displayName.toLowerCase() === name.toLowerCase() ? name : `${name} (${displayName})`,
    role,
    model ?? quiet("default"),
    String(routes),
  ]);
  const counts = [
    count(agents.length, "agent"),
    count(skills.length, "skill"),
    ...(openTasks ? [count(openTasks, "open task")] : []),
    ...(pendingDecisions ? [`${count(pendingDecisions, "decision")} in the inbox`] : []),
  ];
  return [
    [strong(name), quiet(`  ${file}`)],
    "",
    ...(rows.length > 0 ? [{ head: ["Agent", "Role", "Model", "Routes"], rows, numeric: [3] }, ""] : []),
    `${counts.join(", ")}. Models come from ${provider ? `your ${provider} provider` : "your Copilot login"}.`,
    nextStep(overview),
  ];
}

function nextStep({ agents, pendingDecisions }: Overview): Line {
  if (agents.length === 0) return ["To add an agent: ", command("squad add agent lead")];
  if (pendingDecisions > 0) return ["To record those decisions: ", command("squad decisions merge")];
  return ["To work with the team: ", command("squad start")];
}
