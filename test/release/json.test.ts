import { describe, expect, test } from "vitest";
import { tempProject } from "#testing";
import { copyMessyProject } from "../../examples/copy-messy-project.mjs";
import { needs, tempDatabase } from "../support/databases.ts";
import { TEAM_FILES } from "./full-config.ts";
import { COMMANDS } from "./programs.ts";
import { outputOf, scriptedTeam, wordsOf } from "./run.ts";
import { shapeOf } from "./shape.ts";

const NOT_RECORDED = {
  "create-squad": "prints what squad init does, by the same code",
  "squad mcp": "speaks MCP, whose tools have a snapshot of their own",
  "squad ui": "serves until it is stopped, so its own tests hold its fields",
  "squad worker": "needs a run in another clone, so its own tests hold its fields",
  "squad hook session-start": "answers in each host's format",
};

const TASKS = "specs/001-meal-planner/tasks.md";
const OLD_TEAM = {
  ".ai-team/team.md": "| Name | Role |\n|---|---|\n| Ada | Lead |\n",
  ".ai-team/routing.md": "| Work Type | Route To |\n|---|---|\n| Architecture | Ada |\n| Billing | Nobody |\n",
  ".ai-team/agents/ada/charter.md": "- **Role:** Lead\n\n## Model\nPreferred: large-2\n",
};

/** A step is a command line, which may end in `# exit <status>`, or files to write. Each story has its own project. */
const STORIES: Record<string, (string | Record<string, string>)[]> = {
  specs: [
    {
      "specs/active/timers.md":
        "# Timers\n\nSee [login](login.md) and [gone](gone.md).\n\n## Files\n- `src/login.js`\n",
      "specs/003-done/tasks.md": "# Tasks\n\n- [x] T001 Finish\n",
      "NOTES.md": "See [the tasks](specs/003-done/tasks.md).\n",
    },
    "spec scan",
    "spec",
    "spec list",
    "spec show specs/active/timers.md",
    "spec show specs/003-done/tasks.md",
    "spec show specs/active/shopping-list.md",
    "spec show specs/none.md # exit 2",
    "spec stale",
    "spec volatility",
    "spec check # exit 1",
    { "specs/active/widgets.md": "# Widgets\n\nSee [the notes](NOTES.md).\n" },
    "spec check --fix",
    "spec check --fix --apply",
    "report --html report.html",
    "spec duplicates",
    "spec duplicates --fix --apply",
    "spec archive --finished --apply",
    "spec cleanup --older-than 90d",
    "spec cleanup --older-than 90d --apply",
    { "specs/active/dark-mode.md": "# Written since\n" },
    "undo # exit 1",
    "trash list",
    "trash list $operation",
    "trash empty --apply",
  ],
  tidy: ["tidy", "tidy --explain specs/active/login.md", "tidy --apply"],
  progress: [
    {
      "docs/plans/.cpm-progress-b41d07e5.md": "**Skill**: cpm:do\n**Phase**: Import recipes\n",
      "docs/plans/.cpm-compact-summary-b41d07e5.md": "Summary\n",
    },
    "progress list",
    "progress clean b41d07e5 --apply",
    "hook install --apply",
    "hook uninstall --apply",
  ],
  "set-up": [
    "init --yes --workflows",
    "add agent",
    "add agent security",
    "add skill code-review",
    "add workflow hygiene",
    { ".github/agents/squad.agent.md": "Mine\n" },
    "upgrade --apply",
    { ".squad/squad.config.json": '{ "defaultModle": "large" }' },
    "doctor # exit 1",
  ],
  migration: [OLD_TEAM, "migrate --apply", { ".ai-team/notes.md": "Written since\n" }, "cleanup --apply"],
  tasks: [
    "task import .beads/issues.jsonl",
    "agent register ada --role developer --rig web --workspace .",
    'task add "Login" --id login --type epic',
    'task add "Form" --id form --parent login --file src/login.js --spec specs/active/login.md --label ui',
    'task add "Check" --id check --parent login --file src/login.js',
    'task add "Tidy" --id tidy --parent login --after form',
    "task update form --description Short --priority 1",
    'task add "Sync" --id sync --parent login',
    "task dep add sync larder-1",
    "team plan login --agents ada --apply",
    "task dep remove sync larder-1",
    "task claim form --agent ada",
    "agent state ada stuck",
    "agent heartbeat ada",
    "agent show ada",
    "agent list",
    { "stray.js": "// Outside the task\n" },
    "team wobble # exit 1",
    "team watch",
    "team gate specs/active/shopping-list.md",
    "task show form",
    "task close form --agent ada",
    "task list",
    "team score",
    "team report",
    "task reopen form",
    "agent remove ada",
    "task export",
    "store show",
    "store reopen --apply",
  ],
  run: [
    `team run ${TASKS} --agents ada --exec "echo done > list.txt"`,
    "team watch",
    "team report",
    "team finish",
    "team clean --apply",
  ],
  draft: [`team draft Timers --exec "echo - [ ] T1 Add src/timer.js > $SQUAD_DRAFT_DIR/tasks.md"`],
  steering: [
    `team run ${TASKS} --agents ada --review me --exec "echo done > list.txt" # exit 1`,
    "team runs",
    ...["diff", "logs", "approve", "stop", "retry"].map((command) => `team ${command} $task`),
    "team tell $task Shorter",
    "team pause",
    "team unpause",
  ],
  agents: [
    { ...TEAM_FILES, ".squad/decisions/inbox/rev-tests.md": "# Test each timer\nThey drift.\n" },
    "config show",
    "route look over the timer",
    "status",
    "decisions merge",
    'start -p "Add a timer"',
    "log",
    "usage",
    'decisions add "Store times in UTC" --body Always',
    "decisions list",
    "decisions archive $id --apply",
  ],
};
const SERVER_STORY = ['task add "Login"', "store move $url --apply", "store show"];

test.each(Object.entries(STORIES))("the JSON fields are as recorded: %s", async (name, steps) => {
  await expect(await follow(steps)).toMatchFileSnapshot(`snapshots/json/${name}.txt`);
});

describe("with a server", () => {
  needs("postgres");
  test("the JSON fields are as recorded", async () => {
    const shapes = await follow(SERVER_STORY, { url: await tempDatabase("postgres") });
    await expect(shapes).toMatchFileSnapshot("snapshots/json/server.txt");
  });
});

test("every command is in a story, or has a reason not to be", () => {
  const steps = [...Object.values(STORIES).flat(), ...SERVER_STORY];
  const run = steps.filter((step) => typeof step === "string").map(commandOf);
  const leftOut = [...COMMANDS].filter(([words, { commands }]) => commands.length === 0 && !run.includes(words));
  expect(leftOut.map(([words]) => words).sort()).toEqual(Object.keys(NOT_RECORDED).sort());
});

/** `$id` and `$operation` stand for the latest that a command printed. */
async function follow(steps: (typeof STORIES)[string], variables: Record<string, string> = {}) {
  const project = tempProject({}, { git: false });
  copyMessyProject(project.root);
  const env = await scriptedTeam();
  const printed = new Map<string, unknown[]>();
  for (const step of steps) {
    if (typeof step !== "string") {
      project.writeAll(step);
      continue;
    }
    const [line, status = 0] = step.split(" # exit ");
    const args = wordsOf(line).map((word) => word.replace(/^\$(\w+)/, (_, name) => variables[name]));
    const output = await outputOf(project, [...args, "--json"], { status: Number(status), env });
    for (const [, name, value] of output.matchAll(/"(id|operation)": "(\w+)"/g)) variables[name] = value;
    variables.task ??= /"id": "([^"]+)",[^}]*"cause": "review"/.exec(output)?.[1];
    for (const [title, document] of documentsOf(commandOf(line), output)) {
      printed.set(title, [...(printed.get(title) ?? []), document]);
    }
  }
  const described = [...printed].map(([title, documents]) => [title, ...shapeOf(documents)].join("\n  "));
  return `${described.sort().join("\n")}\n`;
}

function documentsOf(command: string, output: string): [title: string, document: unknown][] {
  if (command === "squad start") {
    const events = output.match(/.+/g).map((line) => JSON.parse(line));
    return events.map((event) => [`${command}, a line of the type ${event.type}`, event]);
  }
  const document = JSON.parse(output);
  return [[document.error ? "any command that fails" : command, document]];
}

function commandOf(line: string) {
  return [...COMMANDS.keys()].findLast((words) => `squad ${line} `.startsWith(`${words} `));
}
