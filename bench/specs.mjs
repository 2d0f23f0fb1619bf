import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, medianMs, peakMb, squad, target, tempProject } from "./support/index.mjs";
import { cleanEnvironment } from "./support/project.mjs";
import { readAndHash, writeSpecs } from "./support/specs.mjs";

const duplicates = squad("spec", "duplicates", "--json");
const check = squad("spec", "check", "--json");
const lychee = ["lychee", "--offline", "--include-fragments", "--no-progress", "specs"];
const has = (program) => !spawnSync(program, ["--version"]).error;
const ms = (time) => ({ detail: `${Math.round(time)} ms` });

async function prepare(count, shape) {
  const project = tempProject();
  writeSpecs(project, count, shape);
  // A file written in the last two seconds is always read again.
  await sleep(2000);
  const again = { cwd: project.root, runs: count > 5000 ? 3 : 9 };
  return { project, again, first: { ...again, before: () => project.remove(".squad") } };
}

async function againstFloor(count, mostFirst, mostAgain) {
  const { project, first, again } = await prepare(count, "mixed");
  const floor = medianMs(readAndHash, again);
  const ratio = (label, time, most) =>
    most
      ? target(`${count} specs, ${label} / floor`, time / floor, most, ms(time))
      : figure(`${count} specs, ${label} / floor`, time / floor, ms(time));
  figure(`${count} specs, the floor`, floor, { unit: "ms" });
  const cold = medianMs(duplicates, first);
  ratio("duplicates", cold, mostFirst);
  ratio("duplicates again", medianMs(duplicates, again), mostAgain);
  if (has("jdupes")) ratio("jdupes (exact copies only)", medianMs(["jdupes", "-rq", "specs"], again));
  if (count > 5000) {
    target(`${count} specs, peak memory`, peakMb(duplicates, first), 500, { unit: "MB" });
    ratio("check", medianMs(check, first), 14);
    ratio("check again", medianMs(check, again), 3);
    target(`${count} specs, check's peak memory`, peakMb(check, first), 700, { unit: "MB" });
    if (has("lychee")) ratio("lychee (links and anchors only)", medianMs(lychee, again));
  }
  project.remove("specs");
  return cold;
}

async function firstRun(count, shape) {
  const { project, first } = await prepare(count, shape);
  const time = medianMs(duplicates, first);
  project.remove("specs");
  return time;
}

/** Each commit edits one of 2,000 source files, and every hundredth a spec too. */
async function longHistory(commits) {
  const project = tempProject();
  const edit = (path, text) => `M 100644 inline ${path}\ndata <<END\n${text}\nEND\n`;
  const commit = (i) =>
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1.6e9 + i * 600} +0000\ndata 0\n` +
    edit(`src/${i % 40}/f${i % 2000}.ts`, i) +
    (i % 100 === 0 ? edit(`specs/s${(i / 100) % 50}.md`, `# Spec\n\nEdit ${i}`) : "");
  const input = Array.from({ length: commits }, (_, i) => commit(i)).join("");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: project.root, env: cleanEnvironment, input });
  project.git("reset", "--quiet", "--hard");
  const once = { cwd: project.root, runs: 1 };
  const log = medianMs(["git", "log", "--name-status"], once);
  const stale = squad("spec", "stale", "--json");
  const ratio = (label, time) => figure(`${commits} commits, ${label} / git log`, time / log, ms(time));
  ratio("ages", medianMs(stale, once));
  ratio("ages again", medianMs(stale, { ...once, runs: 3 }));
  ratio("after one more", medianMs(stale, { ...once, runs: 3, before: () => project.commit() }));
}

await againstFloor(683, 8, 3);
const mixed = await againstFloor(20_000, 10, 2);
for (const [shape, label] of [
  ["mixed", "ten times the specs / time"],
  ["template", "the same, all on one long template"],
  ["copies", "the same, half of them one text"],
]) {
  const large = shape === "mixed" ? mixed : await firstRun(20_000, shape);
  target(label, large / (await firstRun(2000, shape)), 12, ms(large));
}
await longHistory(50_000);
