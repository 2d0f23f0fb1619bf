import { setTimeout as sleep } from "node:timers/promises";
import { figure, medianMs, peakMb, squad, target, tempProject } from "./support/index.mjs";
import { readAndHash, writeSpecs } from "./support/specs.mjs";

const COUNT = 20_000;
const tidy = squad("tidy", "--json");

const project = tempProject();
writeSpecs(project, COUNT);
// A file written in the last two seconds is always read again.
await sleep(2000);
const again = { cwd: project.root, runs: 3 };
const first = { ...again, runs: 1, before: () => project.remove(".squad") };
const floor = medianMs(readAndHash, again);
const ratio = (label, time, most) =>
  target(`${COUNT} specs, ${label} / floor`, time / floor, most, { detail: `${Math.round(time)} ms` });

figure(`${COUNT} specs, the floor`, floor, { unit: "ms" });
ratio("tidy", medianMs(tidy, first), 18);
ratio("tidy again", medianMs(tidy, again), 4);
target(`${COUNT} specs, peak memory`, peakMb(tidy, first), 700, { unit: "MB" });
