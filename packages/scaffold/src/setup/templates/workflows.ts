import { stamped } from "../stamp.ts";
import { PROJECT_TYPES, type ProjectType, type Toolchain } from "../toolchains.ts";

export const WORKFLOWS = {
  ci: "runs the tests and checks the team's config",
  hygiene: "checks the specs for broken links, copies and drift",
  worker: "adds runners as workers of a run on many machines",
};

export type WorkflowName = keyof typeof WORKFLOWS;

export const WORKFLOW_NAMES = Object.keys(WORKFLOWS) as WorkflowName[];

const TRIGGERS = `on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read`;

const CHECKOUT = `    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false`;

const WHERE_SQUAD_CAN_INSTALL = `    # A pull request from a fork may not be given the repository's variables.
    if: vars.SQUAD_SOURCE != '' || !github.event.pull_request.head.repo.fork`;

// A bare name would make npm fetch someone else's package, so only a git URL gets through. npm 12 refuses
// one without --allow-git, and older versions pass over that flag.
const INSTALL_SQUAD = `      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install Squad
        env:
          SQUAD_SOURCE: \${{ vars.SQUAD_SOURCE }}
        run: |
          case "$SQUAD_SOURCE" in
            git+*://*) npm install --global --allow-git=all "$SQUAD_SOURCE" ;;
            *)
              echo "::error::Set the repository variable SQUAD_SOURCE to Squad's git URL: git+https://<host>/<path>.git#<commit>"
              exit 1
              ;;
          esac`;

export function workflowPath(name: WorkflowName): string {
  return `.github/workflows/squad-${name}.yml`;
}

export function workflowFor(name: WorkflowName, toolchain: Toolchain): string {
  return stamped({ ci, hygiene, worker }[name](toolchain), (words) => `# ${words}`);
}

/** The type that a workflow was written for, which the user may have chosen against the one detected. */
export function projectTypeIn(workflow: string): ProjectType | undefined {
  const written = /^# Project type: (\w+)/m.exec(workflow)?.[1];
  return PROJECT_TYPES.find(({ type }) => type === written && type !== "other")?.type;
}

function ci(toolchain: Toolchain): string {
  return `# Project type: ${toolchain.type}
name: CI

${TRIGGERS}

jobs:
${testJob(toolchain)}  team:
${WHERE_SQUAD_CAN_INSTALL}
${CHECKOUT}
${INSTALL_SQUAD}
      - name: Check the team's config
        run: squad config show
`;
}

function testJob({ runnerSteps, setup, test }: Toolchain): string {
  if (!test) return "";
  const steps = [...runnerSteps, ...(setup ? [`run: ${setup}`] : []), `run: ${test}`];
  return `  test:\n${CHECKOUT}\n${stepsOf(steps)}\n`;
}

function hygiene(): string {
  return `name: Spec hygiene

${TRIGGERS}

jobs:
  specs:
${WHERE_SQUAD_CAN_INSTALL}
${CHECKOUT}
          # A spec's age and drift come from its history.
          fetch-depth: 0
${INSTALL_SQUAD}
      - name: Check the specs
        env:
          BASE: \${{ github.event.pull_request.base.sha }}
        run: squad spec check --format github \${BASE:+--since "$BASE"}
`;
}

function worker({ runnerSteps }: Toolchain): string {
  return `# Start it by hand once a run is waiting for workers: gh workflow run squad-worker.yml
# It needs the secret SQUAD_REGISTRY_URL, and the key of the agent program.
name: Squad workers

on:
  workflow_dispatch:
    inputs:
      program:
        description: The agent program
        type: choice
        options: [claude, codex, copilot, gemini]
      runners:
        description: One number for each runner
        default: "[1, 2, 3]"
      idle:
        description: How long a runner waits for a task before it ends
        default: 5m

# Work is pushed under refs/squad/.
permissions:
  contents: write

jobs:
  work:
    strategy:
      fail-fast: false
      matrix:
        runner: \${{ fromJSON(inputs.runners) }}
    # No two workers may have an agent of the same name.
    concurrency: squad-worker-\${{ matrix.runner }}
    runs-on: ubuntu-latest
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
${INSTALL_SQUAD}
      - name: Install the agent program
        env:
          PROGRAM: \${{ inputs.program }}
        run: |
          case "$PROGRAM" in
            claude) npm install --global @anthropic-ai/claude-code ;;
            codex) npm install --global @openai/codex ;;
            copilot) npm install --global @github/copilot ;;
            gemini) npm install --global @google/gemini-cli ;;
          esac
          # The project's tools may put another Node first on the PATH.
          echo "SQUAD_NODE=$(command -v node)" >> "$GITHUB_ENV"
${stepsOf(runnerSteps)}      - name: Work
        env:
          PROGRAM: \${{ inputs.program }}
          AGENTS: ci-\${{ matrix.runner }}a,ci-\${{ matrix.runner }}b
          IDLE: \${{ inputs.idle }}
          SQUAD_REGISTRY_URL: \${{ secrets.SQUAD_REGISTRY_URL }}
          ANTHROPIC_API_KEY: \${{ inputs.program == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
          CODEX_API_KEY: \${{ inputs.program == 'codex' && secrets.CODEX_API_KEY || '' }}
          COPILOT_GITHUB_TOKEN: \${{ inputs.program == 'copilot' && secrets.COPILOT_GITHUB_TOKEN || '' }}
          GEMINI_API_KEY: \${{ inputs.program == 'gemini' && secrets.GEMINI_API_KEY || '' }}
        run: exec "$SQUAD_NODE" "$(command -v squad)" worker --with "$PROGRAM" --agents "$AGENTS" --idle "$IDLE"
`;
}

function stepsOf(steps: string[]): string {
  return steps.map((step) => `      - ${step.replaceAll("\n", "\n        ")}\n`).join("");
}
