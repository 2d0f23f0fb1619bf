import { figure, medianMs, squad, target, tempProject } from "./support/index.mjs";

const FILES = 50_000;
const [FEW, MANY] = [2, 12];

const project = tempProject();
for (let n = 0; n < FILES; n++) project.write(`src/part${n % 500}/file${n}.txt`, `${n % 100}\n`);
for (const [name, tasks] of Object.entries({ few: FEW, many: MANY })) {
  const boxes = Array.from({ length: tasks }, (_, n) => `- [ ] T${n + 1} Write \`${name}-T${n + 1}.txt\`\n`);
  project.write(`${name}/tasks.md`, boxes.join(""));
}
project.commit();

const seconds = (command) => medianMs(command, { cwd: project.root, runs: 1 }) / 1000;
const worker = `echo done > "$SQUAD_RUN-\${SQUAD_TASK_ID##*#}.txt"`;
const run = (name) => seconds(squad("team", "run", name, "--agents", "ada", "--exec", worker, "--verify", "true"));

const other = `${project.root}-worktree`;
const fresh =
  seconds(["git", "worktree", "add", "--quiet", "--detach", other]) + seconds(["git", "worktree", "remove", other]);
const [few, many] = [run("few"), run("many")];
const each = (many - few) / (MANY - FEW);

const against = (time) => ({ detail: `${time.toFixed(1)} s / ${fresh.toFixed(1)} s` });
target("a further task, 50,000 files / a new worktree", each / fresh, 0.5, against(each));
figure(`a run of ${FEW} tasks / a new worktree`, few / fresh, against(few));
