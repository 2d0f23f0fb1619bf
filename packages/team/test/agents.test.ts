import type { AgentState } from "@squad/team";
import { expect, test } from "vitest";
import { code, tempTeam } from "./temp-team.ts";

const ALLOWED = {
  idle: "spawning stopped",
  spawning: "running stopped",
  running: "working stopped dead",
  working: "idle stuck done stopped",
  stuck: "running stopped",
  done: "idle stopped",
  stopped: "idle stopped",
  dead: "idle stopped",
};

async function withClaim() {
  const t = await tempTeam();
  await t.add({ a: { files: ["a.ts"] }, same: { files: ["a.ts"] } });
  await t.register("ada", "bo");
  await t.next("ada");
  return t;
}

test("only the transitions of the table are allowed", async () => {
  const { agents } = await tempTeam();
  for (const [from, expected] of Object.entries(ALLOWED)) {
    const reached = [];
    for (const to of Object.keys(ALLOWED)) {
      await agents.report("ada", from as AgentState);
      const outcome = await agents.setState("ada", to).catch((error) => error);
      if (outcome.code === "bad-transition") expect(outcome.message).toMatch(/can go to: .*stopped/);
      else reached.push(outcome.agent.state);
    }
    expect(reached.join(" ")).toBe(expected);
  }
  await expect(agents.setState("ada", "constructor")).rejects.toMatchObject(code("bad-input"));
});

test("a silent busy agent dies, and its task and files go only to a claim by id", async () => {
  const t = await withClaim();
  t.wait(11);
  expect(await t.agents.list()).toMatchObject([{ state: "dead", task: "a" }, { state: "idle" }]);
  await expect(t.next("bo")).rejects.toThrow("claim a by its id");
  await t.tasks.claim({ id: "a", agent: "bo" });
  await expect(t.tasks.close("a", { agent: "ada" })).rejects.toMatchObject(code("claim-lost"));
  expect(await t.agents.heartbeat("ada")).toMatchObject({ state: "dead", task: null });
  expect((await t.agents.setState("ada", "idle")).agent.state).toBe("idle");
});

test("any call in its name keeps an agent alive or revives it, even a refused one", async () => {
  const t = await withClaim();
  const calls = [
    () => t.agents.heartbeat("ada"),
    () => t.agents.register("ada", { role: "dev" }),
    () => t.agents.setState("ada", "working"),
    () => t.agents.setState("ada", "spawning"),
    () => t.tasks.claim({ id: "same", agent: "ada" }),
  ];
  for (const call of calls) {
    t.wait(11);
    expect((await t.agents.show("ada")).state).toBe("dead");
    await call().catch(() => {});
    t.wait(9);
    expect(await t.agents.show("ada")).toMatchObject({ state: "working", task: "a" });
  }
});

test("a dead agent that claims again gets its own task back", async () => {
  const t = await withClaim();
  t.wait(11);
  expect(await t.next("ada")).toBe("a");
});

test("an agent that stops gives its task back, but a report leaves the claim alone", async () => {
  const t = await withClaim();
  expect(await t.agents.report("ada", "idle")).toMatchObject({ state: "working", task: "a" });
  expect(await t.agents.setState("ada", "stopped")).toMatchObject({ released: "a", agent: { task: null } });
  expect(await t.next("bo")).toBe("a");
});

test("agents with a charter need no registering", async () => {
  const t = await tempTeam({}, { charteredAgents: [{ name: "dev", role: "Developer" }] });
  await t.add({ a: {} });
  expect(await t.agents.list()).toMatchObject([{ name: "dev", role: "Developer", state: "idle" }]);
  expect(await t.next("dev")).toBe("a");
});

test("an agent is removed only if it has no charter and is not at work", async () => {
  const { agents, tasks, add, register, next, wait } = await tempTeam(
    {},
    { charteredAgents: [{ name: "lead", role: "" }] },
  );
  await add({ a: {} });
  await register("ada", "bo");
  await next("ada");
  await expect(agents.remove("lead")).rejects.toMatchObject({ code: "bad-input" });
  await expect(agents.remove("ada")).rejects.toMatchObject({ code: "agent-busy" });
  wait(11);
  expect((await agents.remove("ada")).released).toBe("a");
  await expect(agents.remove("ada")).rejects.toMatchObject({ code: "no-such-agent" });
  expect((await agents.list()).map(({ name }) => name)).toEqual(["bo", "lead"]);
  expect((await tasks.claim({ agent: "bo" })).task.id).toBe("a");
});
