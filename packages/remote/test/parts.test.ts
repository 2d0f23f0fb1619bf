import { openTeamStore } from "@squad/registry";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { needs, tempDatabase } from "../../../test/support/databases.ts";
import { batcher } from "../src/batcher.ts";
import { readDecisions, writeDecisions } from "../src/decisions.ts";
import { Presence, presentAgents } from "../src/jobs/agents.ts";
import { openJobServer } from "../src/jobs/job-server.ts";
import { decode, encode } from "../src/jobs/messages.ts";
import { RunQueue } from "../src/jobs/run-queue.ts";
import { WorkerQueue } from "../src/jobs/worker-queue.ts";
import { whyUncounted } from "../src/run/budget.ts";

test("calls that overlap share a batch, and a bad one holds up no other", async () => {
  const batches: string[][] = [];
  const call = batcher<string>(async (items) => {
    batches.push(items);
    if (items.includes("bad")) throw new Error("refused");
  });
  const results = await Promise.allSettled(["a", "b", "bad", "c"].map(call));
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "fulfilled", "rejected", "fulfilled"]);
  expect(batches).toEqual([["a", "b", "bad", "c"], ["a"], ["b"], ["bad"], ["c"]]);
});

test("decisions are written only inside their folder", () => {
  const files = tempProject({}, { git: false });
  writeDecisions(files.path("t"), { "a/b.md": "aGk=", "../out.md": "aGk=" });
  expect([readDecisions(files.path("t")), files.has("out.md")]).toEqual([{ "a/b.md": "aGk=" }, false]);
});

test("a newer message, or one that names a path for a run, is refused", () => {
  const newer = JSON.stringify({ version: 2, message: { type: "run-ended", run: "pay" } });
  for (const text of [newer, encode({ type: "run-ended", run: "../pay" }), "{"]) {
    expect(() => decode("toWorker", text)).toThrow("same version of Squad");
  }
});

describe("on PostgreSQL", () => {
  needs("postgres");

  async function connect(url: string, project?: string) {
    const store = await openTeamStore({ url, project });
    const server = await openJobServer(store);
    onTestFinished(() => server.close().then(store.close));
    return server;
  }

  test("a name belongs to one live worker of a project", async () => {
    const url = await tempDatabase("postgres");
    const [one, two, elsewhere] = await Promise.all([connect(url), connect(url), connect(url, "other")]);
    const agents = (...names: string[]) => names.map((name) => ({ name, program: "" }));
    const first = new Presence(one, agents("ada", "bo"));
    expect(await first.announce()).toEqual([]);
    expect(await new Presence(two, agents("bo")).announce()).toEqual(["bo"]);
    expect(await new Presence(elsewhere, agents("bo")).announce()).toEqual([]);
    await first.leave();
    expect(await presentAgents(two, 15_000)).toEqual([]);
  });

  test("an answer keeps any text, and does not count once its job has expired", async () => {
    const server = await connect(await tempDatabase("postgres"));
    const [worker, run] = [new WorkerQueue(server, "q"), new RunQueue(server, "pay", 1000)];
    await worker.create();
    const [kept, lost] = [1, 2].map(() => ({ id: crypto.randomUUID(), queue: "q" }));
    for (const job of [kept, lost, lost]) await run.send(job, { type: "run-ended", run: "pay" });
    expect(await worker.take()).toHaveLength(2);
    await server.query("update squad_jobs.job set started_on = now() - interval '1 minute'");
    expect(await worker.renew([kept.id])).toEqual([kept.id]);
    await run.expire();

    const answer = { type: "fault", message: "\0\uffff0\ud800😀'" } as const;
    expect([await worker.answer(kept.id, answer), await worker.answer(lost.id, answer)]).toEqual([true, false]);
    const news = await run.news([kept, lost]);
    expect(news.find(({ id }) => id === lost.id)).toMatchObject({ state: "failed", answer: null });
    expect(decode("answer", news.find(({ id }) => id === kept.id).answer)).toEqual(answer);
  });
});

test.each([
  ["cost", { usd: 5 }, true],
  ["tokens", { usd: 5 }, false],
  ["tokens", { tokens: 5 }, true],
  ["nothing", { tokens: 5 }, false],
  ["nothing", null, true],
] as const)("a worker that reports %s, under the budget %j, gets tasks: %s", (reported, budget, getsTasks) => {
  const agent = { name: "ada", program: "codex on laptop", queue: "q", protocol: 1 };
  expect(whyUncounted(agent, budget, (program) => (program === "codex" ? reported : "cost")) === null).toBe(getsTasks);
});
