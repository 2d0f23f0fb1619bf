import { createUnlessPresent, type Proposal } from "./additions.ts";
import { enclosingRepository, SPEC_FOLDERS } from "./inspect-project.ts";
import { type ProjectFiles, projectFiles } from "./project-files.ts";
import { ScaffoldError } from "./scaffold-error.ts";
import { WORKFLOW_NAMES, type WorkflowName, workflowFor, workflowPath } from "./templates/workflows.ts";
import type { Toolchain } from "./toolchains.ts";

export function workflowNamed(wanted: string): WorkflowName {
  const name = WORKFLOW_NAMES.find((known) => known === wanted.toLowerCase());
  if (name) return name;
  const known = `${WORKFLOW_NAMES.slice(0, -1).join(", ")} or ${WORKFLOW_NAMES.at(-1)}`;
  throw new ScaffoldError("unknown-workflow", `There is no workflow ${JSON.stringify(wanted)}. Choose ${known}.`);
}

export function planWorkflow(root: string, name: WorkflowName, toolchain: Toolchain): Proposal {
  const top = enclosingRepository(root);
  if (top) {
    throw new ScaffoldError(
      "not-repository-root",
      `GitHub runs only the workflows at the top of a repository, and this project is below it. Add the workflow in ${top}.`,
    );
  }
  const files = projectFiles(root);
  const addition = createUnlessPresent(files, workflowPath(name), workflowFor(name, toolchain));
  return { additions: [addition], warnings: addition.action === "keep" ? [] : whatItLacks(name, files, toolchain) };
}

function whatItLacks(name: WorkflowName, files: ProjectFiles, { test }: Toolchain): string[] {
  if (name === "ci" && !test) {
    return ['No test command was found, so the ci workflow runs no tests. Once there are some, run "squad upgrade".'];
  }
  if (name === "hygiene" && !SPEC_FOLDERS.some(files.isFolder)) {
    return [
      "No spec folder was found. The hygiene workflow needs one: specs/, or any that specs.roots names in the config.",
    ];
  }
  if (name === "worker") {
    return ["The worker workflow needs two secrets: SQUAD_REGISTRY_URL, and the key of your agent program."];
  }
  return [];
}
