import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { findChromium } from "../scripts/support/chromium.mjs";
import { figure, median, squad, target, tempProject } from "./support/index.mjs";
import { cleanEnvironment } from "./support/project.mjs";

const TASKS = 1000;
const SAMPLES = 15;

const executablePath = findChromium();
if (!executablePath) {
  console.log("  Skipped: Chromium is neither on PATH nor named by SQUAD_TEST_CHROMIUM.");
  process.exit(0);
}
const { chromium } = createRequire(new URL("../apps/web/package.json", import.meta.url))("playwright-core");

const project = tempProject();
const lines = Array.from(
  { length: TASKS },
  (_, n) => `- [ ] T${n + 1} [P] Write part ${n + 1} in src/part-${n + 1}.txt`,
);
project.write("specs/001-big/tasks.md", `# Tasks\n\n${lines.join("\n")}\n`);
project.commit();

function start(...args) {
  const [program, ...rest] = squad(...args);
  return spawn(program, rest, { cwd: project.root, env: cleanEnvironment, stdio: ["ignore", "pipe", "ignore"] });
}

const work = 'sleep 1; mkdir -p src; echo done > "src/part-${SQUAD_TASK_ID##*T}.txt"';
const [run, server] = [start("team", "run", "specs/001-big", "--agents", "a,b,c,d", "--exec", work), start("ui")];
run.stdout.resume();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const [address] = String(await once(server.stdout, "data")).split("\n");
  for (const [view, cards] of [
    ["board", ".lane[aria-label=Merged] .task-card"],
    ["graph", ".task-card[data-tone=good]"],
  ]) {
    const page = await browser.newPage();
    const delays = await delaysOf(page, `${address}#runs?as=${view}`, cards);
    target(`${TASKS} tasks, from an event to the ${view}, slowest`, Math.max(...delays), 1000, { unit: "ms" });
    figure(`${TASKS} tasks, from an event to the ${view}, median`, median(delays), { unit: "ms" });
    await page.close();
  }
} finally {
  await browser.close();
  for (const child of [run, server]) child.kill();
  await Promise.all([run, server].map((child) => child.exitCode ?? once(child, "exit")));
}

/** From the time in each `merged` event to the frame after the one in which its card shows as merged. */
async function delaysOf(page, address, cards) {
  await page.goto(address);
  await page.locator(cards).first().waitFor({ timeout: 120_000 });
  await page.evaluate((selector) => {
    window.shownAt = {};
    new MutationObserver(() => {
      const labels = [...document.querySelectorAll(`${selector} .about`)].map(
        (about) => /^T\d+/.exec(about.textContent)[0],
      );
      requestAnimationFrame(() => setTimeout(() => labels.map((label) => (window.shownAt[label] ??= Date.now()))));
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  }, cards);
  const mergedAt = new Map();
  page.on("response", async (response) => {
    const { events = [] } = await response.json().catch(() => ({}));
    for (const { type, tasks, at } of events.flatMap((news) => news.events))
      if (type === "merged") for (const { task } of tasks) mergedAt.set(task.split("#")[1], at);
  });
  for (const deadline = Date.now() + 120_000; mergedAt.size < SAMPLES; await sleep(200))
    if (Date.now() > deadline) throw new Error("The run has stalled.");
  const merges = [...mergedAt];
  await page.waitForFunction((labels) => labels.every((label) => window.shownAt[label]), [...mergedAt.keys()]);
  const shownAt = await page.evaluate(() => window.shownAt);
  return merges.map(([label, at]) => shownAt[label] - at);
}
