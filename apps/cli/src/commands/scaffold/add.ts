import { type Added, addAgent, addSkill, addWorkflow, listTemplates } from "@squad/scaffold";
import { squadCommand } from "@squad/words";
import type { Handler, Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import { type Block, command, good } from "../../output/blocks.ts";
import { WORKFLOW_NEEDS } from "./init/report.ts";

export const agent: Handler<{ role?: string }> = async ({ args: [name], options, project, warn }) => {
  if (name === undefined && options.role)
    throw new UsageError("Name the agent, as in: squad add agent ada --role tester");
  if (name === undefined) return templates("agent");
  const added = addAgent((await project()).root, name, options);
  return outcome(added, warn, [
    ["To track an outside agent that needs no charter, use ", command("squad agent register"), " instead."],
    ["To work with this one: ", command(squadCommand("start", "--agent", added.name))],
  ]);
};

export const skill: Handler<object> = async ({ args: [name], project, warn }) => {
  if (name === undefined) return templates("skill");
  const added = addSkill((await project()).root, name);
  return outcome(added, warn, [["Agents can use it from the next ", command("squad start"), "."]]);
};

export const workflow: Handler<object> = async ({ args: [name], project, warn }) => {
  if (name === undefined) return templates("workflow");
  const added = addWorkflow((await project()).root, name);
  const kept = added.files.every(({ status }) => status === "kept");
  return outcome(added, warn, [
    kept ? ["To see if Squad has a newer text: ", command("squad upgrade")] : WORKFLOW_NEEDS,
  ]);
};

function outcome(added: Added, warn: (message: string) => void, next: Block[]): Outcome {
  for (const warning of added.warnings) warn(warning);
  const lines = added.files.map(({ path, status }, index): Block => {
    if (status === "kept") return `${path} is there already, and was left as it is.`;
    const remark = index === 0 && added.skeleton ? ", an outline for you to fill in" : "";
    return [good(status === "created" ? "Created " : "Extended "), path, remark];
  });
  return { data: added, view: () => [...lines, ...next] };
}

function templates(kind: "agent" | "skill" | "workflow"): Outcome {
  const templates = listTemplates(kind);
  return {
    data: { templates },
    view: () => [
      { rows: templates.map(({ name, about }) => [name, about]) },
      "",
      ["To add one: ", command(`squad add ${kind} <name>`)],
    ],
  };
}
