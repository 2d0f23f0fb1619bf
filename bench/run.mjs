import { figure, medianMs, squad, target, tempProject } from "./support/index.mjs";

const AGENTS = ["--agents", "a,b,c,d"];
const WORKER = `name=$(basename "$SQUAD_TASK_ID" .md); sleep "\${name#*-}"; echo done > "$name.txt"`;

/** Runs tasks named `<name>-<seconds>`, each mapped to those it waits for, and gives the seconds that it took. */
function secondsToRun(tasks) {
  const project = tempProject();
  for (const [name, after] of Object.entries(tasks)) {
    const waits = after.length > 0 ? `---\ndepends-on: [${after.join(", ")}]\n---\n` : "";
    project.write(`specs/${name}.md`, `${waits}# ${name}\n\n## Files\n- \`${name}.txt\`\n`);
  }
  project.commit();
  return medianMs(squad("team", "run", "specs", ...AGENTS, "--exec", WORKER), { cwd: project.root, runs: 1 }) / 1000;
}

const even = secondsToRun(Object.fromEntries(Array.from({ length: 16 }, (_, n) => [`t${n}-3`, []])));
target("16 tasks of 3 s on 4 agents / the least possible", even / 12, 1.15, { detail: `${even.toFixed(1)} s` });

// Four chains of three tasks. The slow step comes at a different place in each, so every wave holds one.
const chains = [
  [4, 1, 1],
  [1, 4, 1],
  [1, 1, 4],
  [2, 2, 1],
];
const nameOf = (chain, step) => `c${chain}s${step}-${chains[chain][step]}`;
const uneven = secondsToRun(
  Object.fromEntries(
    chains.flatMap((steps, chain) =>
      steps.map((_, step) => [nameOf(chain, step), step ? [nameOf(chain, step - 1)] : []]),
    ),
  ),
);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const criticalPath = Math.max(...chains.map(sum));
const waveByWave = sum(chains[0].map((_, step) => Math.max(...chains.map((steps) => steps[step]))));
const against = (seconds) => ({ detail: `${uneven.toFixed(1)} s / ${seconds} s` });
figure("an uneven graph / its critical path", uneven / criticalPath, against(criticalPath));
figure("the same / wave by wave with no overhead", uneven / waveByWave, against(waveByWave));

/** A task list with an install of 2 s and tests of 4 s, which fail while a file says BROKEN. */
function secondsWithChecks({ count, mark, work, flags = [] }) {
  const project = tempProject();
  const boxes = Array.from({ length: count }, (_, n) => `- [ ] T${n} ${mark}Write \`T${n}.txt\`\n`);
  const team = { install: "sleep 2", verify: "sleep 4; ! git grep -q BROKEN -- '*.txt'" };
  project.write("f/tasks.md", boxes.join(""));
  project.write(".squad/squad.config.json", JSON.stringify({ team }));
  project.commit();
  const line = squad("team", "run", "f", ...AGENTS, "--exec", `T=\${SQUAD_TASK_ID##*#}; ${work}`, ...flags);
  return medianMs(line, { cwd: project.root, runs: 1 }) / 1000;
}

const taken = (seconds) => ({ detail: `${seconds.toFixed(1)} s` });
const chain = secondsWithChecks({ count: 12, mark: "", work: "sleep 3; echo > $T.txt", flags: ["--ahead", "3"] });
target("12 tasks in sequence, with checks / the least possible", chain / (2 + 12 * 3 + 4), 1.25, taken(chain));

const wide = secondsWithChecks({ count: 24, mark: "[P] ", work: "sleep 4; echo > $T.txt" });
target("24 tasks on 4 agents, with checks / the least possible", wide / (2 + 6 * 4 + 4), 1.3, taken(wide));

// T4 and T14 break the tests at their first attempt, which makes 22 attempts.
const breaks = "case $T in *4) [ -e $T.txt ] || word=BROKEN;; esac; sleep 4; echo $word > $T.txt";
const mixed = secondsWithChecks({ count: 20, mark: "[P] ", work: breaks });
figure("20 tasks, one in ten bad once / the least possible", mixed / (2 + 6 * 4 + 4), taken(mixed));
