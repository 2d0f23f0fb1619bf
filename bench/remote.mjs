import { spawn } from "node:child_process";
import { once } from "node:events";
import { createDatabase, isInstalled, query, startServer } from "../test/support/servers.mjs";
import { squad, target, tempProject } from "./support/index.mjs";
import { cleanEnvironment } from "./support/project.mjs";

const [TASKS, SECONDS, WORKERS, AGENTS_EACH] = [48, 3, 3, 4];
const WORK = `sleep ${SECONDS}; echo done > "\${SQUAD_TASK_ID##*#}.txt"`;

async function secondsToRun(url) {
  const project = tempProject();
  const boxes = Array.from({ length: TASKS }, (_, i) => `- [ ] T${i + 1} [P] Write \`T${i + 1}.txt\`\n`);
  project.write("f/tasks.md", boxes.join(""));
  project.commit();
  const origin = `${project.root}.git`;
  project.git("clone", "--quiet", "--bare", ".", origin);
  project.git("--git-dir", origin, "config", "receive.autogc", "false");
  project.git("remote", "add", "origin", origin);
  const env = { ...cleanEnvironment, SQUAD_REGISTRY_URL: url };
  const start = (cwd, ...args) => {
    const [program, ...line] = squad(...args, "--json");
    return spawn(program, line, { cwd, env, stdio: ["ignore", "ignore", "inherit"] });
  };

  const workers = Array.from({ length: WORKERS }, (_, i) => {
    project.git("clone", "--quiet", origin, `${project.root}-${i}`);
    const agents = Array.from({ length: AGENTS_EACH }, (_, j) => `agent-${i}-${j}`);
    return start(`${project.root}-${i}`, "worker", "--agents", agents.join(), "--exec", WORK);
  });
  try {
    const present = () => query(url, "select name from squad_jobs.agents").catch(() => []);
    while ((await present()).length < WORKERS * AGENTS_EACH) {
      if (workers.some(({ exitCode }) => exitCode !== null)) throw new Error("A worker did not start.");
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    const started = performance.now();
    const [status] = await once(start(project.root, "team", "run", "f", "--remote", "origin"), "exit");
    if (status !== 0) throw new Error("The run did not merge every task.");
    return (performance.now() - started) / 1000;
  } finally {
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, "exit")));
  }
}

if (isInstalled("postgres")) {
  const server = await startServer("postgres", { durable: true });
  const seconds = await secondsToRun(await createDatabase(server.url)).finally(server.remove);
  const least = (TASKS * SECONDS) / (WORKERS * AGENTS_EACH);
  const detail = `${seconds.toFixed(1)} s, all on this machine`;
  target("48 tasks of 3 s on 3 x 4 agents / the least possible", seconds / least, 1.4, { detail });
} else console.log("  PostgreSQL is not installed, so nothing is measured.");
