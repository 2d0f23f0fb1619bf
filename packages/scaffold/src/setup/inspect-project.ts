import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { charterPath } from "./plan-agents.ts";
import { type ProjectFiles, projectFiles } from "./project-files.ts";
import { type ConfigFormat, configPath } from "./render-config.ts";
import { ScaffoldError } from "./scaffold-error.ts";
import { WORKFLOW_NAMES, type WorkflowName, workflowPath } from "./templates/workflows.ts";
import { detectToolchain, type ProjectType, readManifest } from "./toolchains.ts";

/** Where `@squad/hygiene` looks when no roots are set. */
export const SPEC_FOLDERS = [
  "specs",
  "openspec",
  ".kiro/specs",
  "docs/specs",
  "docs/specifications",
  "docs/plans",
  "docs/superpowers",
  "docs/adr",
  "docs/decisions",
  "docs/architecture/decisions",
  "rfcs",
];

const OTHER_CI = [
  ".gitlab-ci.yml",
  ".circleci/config.yml",
  ".travis.yml",
  ".buildkite",
  ".drone.yml",
  ".woodpecker",
  ".woodpecker.yml",
  ".forgejo/workflows",
  ".gitea/workflows",
  "azure-pipelines.yml",
  "bitbucket-pipelines.yml",
  "Jenkinsfile",
];

export interface Inspection {
  name: string;
  type: ProjectType;
  testCommand: string | null;
  specFolders: string[];
  /** The file that shows that the project has CI already. */
  ci: string | null;
  /** The workflows that are worth offering. */
  workflows: WorkflowName[];
  /** The config file, if there is one. */
  config: string | null;
  /** The agents that have a charter. */
  agents: string[];
}

/** What a folder holds. It need not exist. Refuses one with an old layout, which has to be migrated instead. */
export function inspectProject(root: string): Inspection {
  const files = projectFiles(root);
  if (files.has("") && !files.isFolder("")) {
    throw new ScaffoldError("not-a-folder", `${root} is not a folder. Name a folder, or one to create.`);
  }
  const config = (["ts", "json"] satisfies ConfigFormat[]).map(configPath).map(files.find).find(Boolean) ?? null;
  const oldRoster = [".squad/team.md", ".ai-team/team.md"].find(files.has);
  if (oldRoster && !config) {
    throw new ScaffoldError(
      "old-layout",
      `This project has a team in the old layout (${oldRoster}). Run "squad migrate" to carry it over.`,
    );
  }
  const { type, test } = detectToolchain(files);
  const ci = findCi(files);
  return {
    name: oneLine(readManifest(files)?.name ?? "") || oneLine(basename(root)) || "squad",
    type,
    testCommand: test ?? null,
    specFolders: SPEC_FOLDERS.filter(files.isFolder),
    ci,
    workflows: enclosingRepository(root)
      ? []
      : WORKFLOW_NAMES.filter((name) => name === "hygiene" || (name === "ci" && !ci)),
    config,
    agents: files.list(".squad/agents").filter((name) => files.find(charterPath(name))),
  };
}

/** The top of the git working tree, if that is above `root`. */
export function enclosingRepository(root: string): string | null {
  for (let folder = root; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder === root ? null : folder;
    if (folder === dirname(folder)) return null;
  }
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
}

function findCi(files: ProjectFiles): string | null {
  const workflows = files
    .list(".github/workflows")
    .map((name) => `.github/workflows/${name}`)
    .filter((path) => /\.ya?ml$/i.test(path) && path !== workflowPath("hygiene"));
  return workflows[0] ?? OTHER_CI.find(files.has) ?? null;
}
