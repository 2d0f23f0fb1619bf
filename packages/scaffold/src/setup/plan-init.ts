import type { Sections } from "@squad/config";
import { createUnlessPresent, type Proposal } from "./additions.ts";
import { GIT_RULES_FILES, type GitRulesFile, gitCanRead, unreadableByGit, withGitRules } from "./git-rules.ts";
import { type Inspection, inspectProject } from "./inspect-project.ts";
import { folderName } from "./names.ts";
import { charterPath, planAgents } from "./plan-agents.ts";
import { planWorkflow, workflowNamed } from "./plan-workflow.ts";
import { type ProjectFiles, projectFiles } from "./project-files.ts";
import { type ConfigFormat, configPath } from "./render-config.ts";
import { ScaffoldError } from "./scaffold-error.ts";
import { AGENT_STUB, AGENT_STUB_PATH } from "./templates/agent-stub.ts";
import { charterFor } from "./templates/charter.ts";
import { DECISIONS, DECISIONS_PATH, startingConfig } from "./templates/starting-config.ts";
import { detectToolchain, type ProjectType, readManifest } from "./toolchains.ts";

export const TEAMS = {
  starter: ["lead", "developer", "reviewer"],
  standard: ["lead", "developer", "reviewer", "tester", "scribe"],
};

export interface InitChoices {
  /** Default: the agents that have charters, else the starter team. */
  agents?: string[];
  /** Default: none. */
  workflows?: string[];
  /** Default: the detected type. */
  type?: ProjectType;
  /** Default: TypeScript for a Node.js project, else JSON. */
  format?: ConfigFormat;
  /** The agent program that a new config names as `team.program`. Default: none. */
  program?: Sections["team"]["program"];
}

export interface InitPlan extends Proposal {
  type: ProjectType;
  testCommand: string | null;
  specFolders: string[];
  agents: string[];
}

export function planInit(root: string, choices: InitChoices): InitPlan {
  const files = projectFiles(root);
  const found = inspectProject(root);
  const toolchain = detectToolchain(files, choices.type);
  const newcomers = namesOf(choices.agents ?? (hasOwnTeam(files, found) ? [] : TEAMS.starter), files);
  const agents = [...new Set([...newcomers, ...found.agents])];
  if (agents.length === 0) throw new ScaffoldError("bad-name", "A team needs an agent. Name at least one.");
  const format = choices.format ?? (toolchain.type === "node" ? "ts" : "json");
  const config = found.config ?? configPath(format);
  const workflows = [...new Set(choices.workflows?.map(workflowNamed))];
  const ownFiles = [
    createUnlessPresent(
      files,
      config,
      startingConfig({ ...found, agents, toolchain, program: choices.program }, format),
    ),
    createUnlessPresent(files, DECISIONS_PATH, DECISIONS),
    createUnlessPresent(files, AGENT_STUB_PATH, AGENT_STUB),
  ];
  const proposals = [
    // Charters come before the config, so that a run that is killed leaves no route to an agent without one.
    planAgents(files, newcomers),
    { additions: ownFiles, warnings: [] },
    ...GIT_RULES_FILES.map((file) => planGitRules(files, file)),
    ...workflows.map((name) => planWorkflow(root, name, toolchain)),
  ];
  const warnings = proposals.flatMap((proposal) => proposal.warnings);
  if (files.has("package.json") && !readManifest(files)) {
    warnings.push("package.json is not a valid JSON object, so its name and test script were not used.");
  }
  if (choices.format && config !== configPath(choices.format)) {
    warnings.push(`${config} is kept, since a project has one config. Remove it first to change the format.`);
  }
  if (choices.program && found.config) {
    warnings.push(`${config} is kept as it is. To use ${choices.program}, set team.program in it.`);
  }
  const additions = proposals.flatMap((proposal) => proposal.additions);
  const { type, test = null } = toolchain;
  return { type, testCommand: test, specFolders: found.specFolders, agents, additions, warnings };
}

/** With no config, some of the starter's charters as Squad writes them are what a killed run left. */
function hasOwnTeam(files: ProjectFiles, { agents, config }: Inspection): boolean {
  const isLeftOver = (name: string): boolean =>
    !config && TEAMS.starter.includes(name) && files.text(charterPath(name)) === charterFor(name);
  return !agents.every(isLeftOver);
}

function namesOf(wanted: string[], files: ProjectFiles): string[] {
  const present = files.list(".squad/agents");
  const names: string[] = [];
  for (const name of wanted) names.push(folderName(name, [...present, ...names]));
  return [...new Set(names)];
}

function planGitRules(files: ProjectFiles, path: GitRulesFile): Proposal {
  const keep = (...warnings: string[]): Proposal => ({ additions: [{ path, action: "keep" }], warnings });
  const present = files.has(path);
  if (present && !files.isPlainFile(path)) {
    return keep(`${path} is not a plain file, so git does not read it. Put one in its place and run this again.`);
  }
  const before = files.bytes(path);
  if (!gitCanRead(before)) return keep(unreadableByGit(path));
  const content = withGitRules(path, before);
  if (!content) return keep();
  return {
    additions: [present ? { path, action: "extend", before, content } : { path, action: "create", content }],
    warnings: [],
  };
}
