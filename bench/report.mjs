import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, medianMs, peakMb, squad, target, tempProject } from "./support/index.mjs";
import { readAndHash, writeSpecs } from "./support/specs.mjs";

const project = tempProject();
writeSpecs(project, 20_000);
// A file written in the last two seconds is always read again.
await sleep(2000);

const report = squad("report", "--html", "report.html");
const again = { cwd: project.root, runs: 3 };
figure("20000 specs, first report, peak memory", peakMb(report, again), { unit: "MB" });
const [time, floor] = [medianMs(report, again), medianMs(readAndHash, again)];
target("20000 specs, report again / floor", time / floor, 4, { detail: `${Math.round(time)} ms` });
figure("20000 specs, the page", statSync(join(project.root, "report.html")).size / 1e6, { unit: "MB" });
