import { emptyRun, reduceRun } from "../packages/run/dist/index.js";
import { conclude, nextSteps, RUN_LOG_VERSION, wantedJobs } from "../packages/run/dist/internal.js";
import { figure, median } from "./support/index.mjs";

// The run's real loop on a simulated clock: no git, no database and no network. The clock ticks in whole
// minutes, so that the loop looks at many results at once.

const [AGENTS, TASKS] = [1000, 20_000];
const MINUTE = 60_000;
/** Each is a chain, and a task waits for the one before it. */
const CHAIN = 5;
const VERIFY = 3 * MINUTE;
const MERGE = 50;
const NOTHING = { summary: null, usage: null, drift: [], ignored: [], notes: [], followUps: [] };
const FAILURE = { cause: "verify", reason: "It fails.", advice: "", output: "" };

function random(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function plan() {
  const tasks = Array.from({ length: TASKS }, (_, i) => ({
    ...{ id: `t${i}`, title: `Task ${i}`, key: `${i}-t`, files: [`src/${i}.ts`], priority: 2, group: null },
    ...{ dependsOn: i % CHAIN ? [`t${i - 1}`] : [], preferredAgent: null, routed: false, hold: null },
  }));
  const agents = Array.from({ length: AGENTS }, (_, i) => ({ name: `agent-${i}`, program: "" }));
  const rules = { retries: 3, batch: null, ahead: 3, verifies: true, review: null, wait: 0, budget: null };
  const place = { targets: [], branch: "squad/big", base: "0", tip: "0", remembered: {} };
  return [
    { type: "planned", tasks, removed: [] },
    { type: "started", version: RUN_LOG_VERSION, ...place, rules, agents },
  ];
}

/** Attempts take 5 to 15 minutes, and a share of them fails verify. */
function simulate(badShare) {
  const next = random(1);
  const bad = new Set();
  const running = new Map();
  const spent = { agents: 0, queue: 0 };
  let [run, now] = [emptyRun("big"), 0];
  const append = (steps) => {
    run = reduceRun(
      run,
      steps.map((step, index) => ({ ...step, seq: run.cursor + index + 1, at: now })),
    );
  };

  function perform({ kind, task }) {
    const members = run.batch?.units.flat() ?? [];
    if (kind === "attempt") {
      if (next() < badShare) bad.add(task);
      else bad.delete(task);
      const outcome = { kind: "delivered", onlyTests: false, remark: null };
      return [
        (5 + Math.floor(next() * 11)) * MINUTE,
        { ...NOTHING, outcome, work: { commit: task, base: "0" }, changed: true },
      ];
    }
    if (kind === "stack")
      return [
        Math.round((members.length * MERGE) / MINUTE) * MINUTE,
        { merged: members.map((id) => ({ task: id, commit: id })), conflicts: [] },
      ];
    if (kind === "land") return [0, {}];
    return [VERIFY, { failure: kind === "verify" && members.some((id) => bad.has(id)) ? FAILURE : null }];
  }

  const choices = [];
  const surroundings = { overlap: (mine, theirs) => mine[0] === theirs[0] };
  append(plan());
  while (run.endedAt === null) {
    const asked = performance.now();
    const steps = nextSteps(run, { ...surroundings, now });
    if (steps.some(({ type }) => type === "attempt-started")) choices.push(performance.now() - asked);
    append(steps);
    if (steps.length > 0) continue;
    const wanted = new Map(wantedJobs(run).map((job) => [job.key, job]));
    for (const key of running.keys()) if (!wanted.has(key)) running.delete(key);
    for (const job of wanted.values()) {
      if (running.has(job.key)) continue;
      const [takes, result] = perform(job);
      spent[job.kind === "attempt" ? "agents" : "queue"] += takes;
      running.set(job.key, { job, endsAt: now + takes, result: { kind: job.kind, ...result } });
    }
    now = Math.min(...Array.from(running.values(), ({ endsAt }) => endsAt));
    const ended = [...running.values()].filter(({ endsAt }) => endsAt === now);
    for (const { job } of ended) running.delete(job.key);
    append(ended.flatMap(({ job, result }) => conclude(run, job, result, now)));
  }
  if (run.tasks.some(({ state }) => state !== "merged")) throw new Error("Not every task was merged.");
  return { now, spent, events: run.cursor, choice: median(choices) };
}

for (const [name, badShare] of [
  ["no task fails", 0],
  ["1 in 1,000 fails verify", 0.001],
]) {
  const { now, spent, events, choice } = simulate(badShare);
  const busy = `the queue is busy for ${Math.round((100 * spent.queue) / now)}%`;
  const hours = `${(now / 60 / MINUTE).toFixed(1)} h; ${busy}`;
  figure(`${name}: time / the agents' least`, now / (spent.agents / AGENTS), { detail: hours });
  figure(`${name}: choosing the next tasks`, choice, { unit: "ms", detail: `${events} events` });
}
