import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, medianMs, peakMb, squad, target, tempProject } from "./support/index.mjs";
import { readAndHash, writeSpecs } from "./support/specs.mjs";

const duplicates = squad("spec", "duplicates", "--json");
const hasJdupes = !spawnSync("jdupes", ["--version"]).error;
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
  if (hasJdupes) ratio("jdupes (exact copies only)", medianMs(["jdupes", "-rq", "specs"], again));
  if (count > 5000) {
    target(`${count} specs, peak memory`, peakMb(duplicates, first), 500, { unit: "MB" });
    const check = squad("spec", "check", "--json");
    ratio("check", medianMs(check, { ...first, runs: 1 }));
    ratio("check again", medianMs(check, again), 4);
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
