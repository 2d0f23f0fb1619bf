import { once } from "node:events";
import { openTeamStore } from "@squad/registry";
import { expect } from "vitest";
import { type TestProject, tempProject } from "#testing";
import { FULL_CONFIG, TEAM_FILES } from "./full-config.ts";
import { outputOf, scriptedTeam, wordsOf } from "./run.ts";
import { saveSample } from "./sample.ts";

const LOGIN = "# Log in\n\nA cook logs in with an address and a password, and stays logged in for a month.\n";

const FILES = {
  ...TEAM_FILES,
  "squad.config.ts": `import { defineSquadConfig } from "@squad/config";\n\nexport default defineSquadConfig(${JSON.stringify(FULL_CONFIG, null, 2)});\n`,
  "README.md": "See [logging in](specs/reference/login.md).\n",
  "specs/active/login.md": LOGIN,
  "specs/reference/login.md": LOGIN,
  "specs/active/dropped.md": "# Dropped\n",
  "specs/timers/tasks.md": "# Timers\n\n- [ ] T001 Count down\n- [ ] T002 Ring\n",
  "specs/menus/tasks.md": "# Menus\n\n- [ ] T001 Write `menu`\n",
  "specs/sounds/tasks.md": "# Sounds\n\n- [ ] T001 Write `sound`\n",
  "specs/units/tasks.md": "# Units\n\n- [ ] T001 Write `units`\n",
};

const WRITES = [
  'start -p "Add a timer"',
  'decisions add "Store times in UTC" --body "Convert only for display."',
  "agent register ada --role developer --rig web",
  'task add "Login" --id login --type epic',
  'task add "Form" --id form --parent login --file src/login.js --label ui --description "Two fields."',
  'task add "Check" --id check --parent login --after form --spec specs/reference/login.md --priority 1',
  "task claim form --agent ada",
  "task close form --agent ada",
  "add workflow hygiene",
];

/** Their answers must not depend on the day. */
const READS = [
  "config show",
  "spec list --include-missing",
  "task export",
  "task show form",
  "agent show ada",
  "team runs",
  "team score",
  "trash list",
  "decisions list",
  "log",
  "usage",
];

export async function writeSample(name: string) {
  const project = tempProject({ "specs/labels/tasks.md": "# Labels\n\n- [x] T001 Print them\n" }, { daysOld: 60 });
  project.commit(60);
  project.writeAll(FILES);
  project.commit();
  const env = await scriptedTeam();
  const squad = (line: string, status = 0) => outputOf(project, wordsOf(line), { env, status });
  await squad("tidy specs/labels --apply");
  project.commit();
  await squad('team run specs/menus/tasks.md --agents ada --exec "echo soup > menu"');
  project.git("merge", "--quiet", "squad/menus");
  await squad("team clean --apply");
  for (const line of WRITES) await squad(line);
  project.commit();
  await squad(
    'team run specs/sounds/tasks.md --agents ada --exec "echo soft > sound; echo SQUAD-QUESTION: How loud?"',
    1,
  );
  await squad(
    'team run specs/timers/tasks.md --agents ada --retries 0 --exec "echo 1 >> count; [ $(wc -l < count) = 1 ]"',
    1,
  );
  await squad("spec duplicates --fix --apply");
  project.remove("specs/active/dropped.md");
  project.commit();
  await squad('team draft Lists --exec "echo - [ ] T1 Add src/list.js > $SQUAD_DRAFT_DIR/tasks.md"');
  await leaveKilledRun(project);
  await squad("spec scan --keep-missing");
  const answers = Object.fromEntries(READS.map((line) => [line, project.json(wordsOf(line))]));
  // The time of a file that is not committed is when the sample is opened.
  for (const spec of answers["spec list --include-missing"].specs)
    if (spec.gitStatus === "untracked") delete spec.changedAt;
  saveSample(name, project, answers);
}

async function leaveKilledRun(project: TestProject) {
  const work = "echo grams > units; touch $HOME/began; sleep 100";
  const run = project.start(["team", "run", "specs/units/tasks.md", "--agents", "bo", "--exec", work]);
  await expect.poll(() => project.has("../began"), { timeout: 60_000 }).toBe(true);
  run.kill("SIGKILL");
  await once(run, "exit");
  // Elsewhere its process could not be seen to have ended, and the answers would depend on the clock.
  const store = await openTeamStore({ file: project.path(".git/squad/team.db") });
  await store.write(({ runs }) => runs.update("units", { owner: null }));
  await store.close();
}
