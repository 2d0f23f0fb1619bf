import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openTeamStore } from "../packages/registry/dist/index.js";
import { createTeam } from "../packages/team/dist/index.js";
import { createDatabase, isInstalled, startServer } from "../test/support/servers.mjs";
import { figure, median, target, tempProject } from "./support/index.mjs";

const PROCESSES = 16;
const CLAIMS = 1280;
const TASKS = 100_000;

/** One of the racing processes. Each of its agents has a connection of its own, and closes each task that it claims. */
async function race({ place, root, names, claimsEach }) {
  const stores = await Promise.all(names.map(() => openTeamStore(place)));
  const teams = stores.map((store) => createTeam({ store, root }));
  for (const [i, team] of teams.entries()) await team.agents.register(names[i]);
  process.send("ready");
  await once(process, "message");
  const claimed = [];
  await Promise.all(
    names.map(async (agent, i) => {
      for (let round = 0; round < claimsEach; round++) {
        const { task } = await teams[i].tasks.claim({ agent });
        claimed.push(task.id);
        await teams[i].tasks.close(task.id, { agent });
      }
    }),
  );
  process.send(claimed, () => process.disconnect());
  await Promise.all(stores.map((store) => store.close()));
}

/** Every task declares a file of its own, and every other one waits for the one before. */
async function fill(place, count) {
  const project = tempProject();
  const lines = Array.from({ length: count }, (_, i) => {
    const dependencies = i % 2 ? [{ depends_on_id: `t${i - 1}` }] : [];
    return JSON.stringify({ id: `t${i}`, title: `Task ${i}`, squad: { files: [`src/${i}.ts`] }, dependencies });
  });
  project.write("tasks.jsonl", lines.join("\n"));
  const store = await openTeamStore(place);
  await createTeam({ store, root: project.root }).tasks.import(join(project.root, "tasks.jsonl"));
  await store.close();
  return { place, root: project.root };
}

async function claimsPerSecond(team, agents) {
  const answerOf = (racer) =>
    new Promise((resolve, reject) => {
      racer.once("message", resolve).once("disconnect", () => reject(new Error("A racing process failed.")));
    });
  const racers = Array.from({ length: PROCESSES }, (_, i) => {
    const names = Array.from({ length: agents / PROCESSES }, (_, j) => `agent-${i}-${j}`);
    const racer = fork(fileURLToPath(import.meta.url), ["race"]);
    racer.send({ ...team, names, claimsEach: CLAIMS / agents });
    return racer;
  });
  await Promise.all(racers.map(answerOf));
  const started = performance.now();
  for (const racer of racers) racer.send("go");
  const claimed = (await Promise.all(racers.map(answerOf))).flat();
  return {
    rate: claimed.length / ((performance.now() - started) / 1000),
    twice: claimed.length - new Set(claimed).size,
  };
}

/** Milliseconds for each command, on tasks at the end of the list, which the racers do not reach. */
async function commandTimes({ place, root }, count) {
  const store = await openTeamStore(place);
  const { tasks } = createTeam({ store, root });
  const time = async (call) => {
    const times = [];
    for (let i = count - 1; i > count - 200; i -= 4) {
      const started = performance.now();
      await call(`t${i}`, `t${i - 2}`);
      times.push(performance.now() - started);
    }
    return median(times);
  };
  const times = { "task show": await time(tasks.show), "dep add": await time(tasks.addDependency) };
  await store.close();
  return times;
}

async function measure(name, emptyPlace) {
  const [large, little] = [await fill(await emptyPlace(), TASKS), await fill(await emptyPlace(), 2000)];
  await commandTimes(little, 1800);
  const [amongMany, amongFew] = [await commandTimes(large, TASKS), await commandTimes(little, 2000)];
  for (const [command, time] of Object.entries(amongMany)) {
    target(`${name}: ${command} among 100,000 / among 2,000`, time / amongFew[command], 3);
  }
  const [few, many] = [await claimsPerSecond(large, PROCESSES), await claimsPerSecond(large, 64)];
  const small = await claimsPerSecond(little, 64);
  const unit = { unit: "/s", detail: "each with its close" };
  figure(`${name}: claims, 16 agents, 100,000 tasks`, few.rate, unit);
  figure(`${name}: claims, 64 agents, 100,000 tasks`, many.rate, unit);
  target(`${name}: a claim among 100,000 / among 2,000`, small.rate / many.rate, 3);
  target(`${name}: tasks claimed twice`, few.twice + many.twice + small.twice, 0, { unit: "" });
}

if (process.argv[2] === "race") {
  await race((await once(process, "message"))[0]);
} else {
  await measure("SQLite", async () => ({ file: join(tempProject().root, "team.db") }));
  if (isInstalled("postgres")) {
    const server = await startServer("postgres", { durable: true });
    await measure("PostgreSQL", async () => ({ url: await createDatabase(server.url) })).finally(server.remove);
  } else console.log("  PostgreSQL is not installed, so it is not measured.");
}
