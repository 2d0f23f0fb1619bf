import { existsSync } from "node:fs";
import { describeTeamStore, moveTeamStore, planTeamMove, reopenTeamStore, type TeamStore } from "@squad/registry";
import { describe, expect, test } from "vitest";
import { needs, SERVERS, tempDatabase } from "../../../test/support/databases.ts";
import { startRelay } from "../../../test/support/relay.ts";
import { query } from "../../../test/support/servers.mjs";
import { agent, blocks, event, open, task, tempPlace } from "./team-fixtures.ts";

const RECORDS = { tasks: 2, dependencies: 1, agents: 1, sessions: 1, events: 2 };
const add = (store: TeamStore, id: string) => store.write((writer) => writer.putTasks([task(id, 9)]));

async function localTeam() {
  const place = await tempPlace("sqlite");
  const store = await open(place);
  await store.write(async (writer) => {
    await writer.putTasks([task("a", 1, { title: "😀\0\uffff", priority: 0.1 + 0.2 }), task("A", 2)]);
    await writer.putDetails([{ id: "a", description: "original", source: null, tracked: null }]);
    await writer.addDependencies([blocks("a", "A")]);
    await writer.putAgents([agent("zoe")]);
    await writer.putSession({ id: 1, targets: ["x"], startedAt: 1, endedAt: null });
    await writer.putPlan(1, [{ task: "a", wave: 0, agent: "zoe" }]);
    await writer.append([event("one"), event("two", { task: "a" })]);
    await writer.putSetting("s", "1");
    await writer.runs.create("pay", { branch: "squad/pay" });
    await writer.runs.append("pay", [{ type: "started" }]);
  });
  return { place, store };
}

function contents(store: TeamStore) {
  return store.read(async (reader) => {
    const all: unknown[] = [await reader.plan(1), await reader.setting("s")];
    all.push(await reader.runs.list(), await reader.runs.events("pay"));
    for (const list of ["tasks", "details", "dependencies", "agents", "sessions", "events"])
      all.push(await reader[list]());
    return all;
  });
}

describe.each(SERVERS)("a move to %s", (kind) => {
  needs(kind);

  test("carries everything there and back, and leaves each source whole and closed", async () => {
    const { place, store } = await localTeam();
    const server = { url: await tempDatabase(kind), project: "shop" };
    const before = await contents(store);
    expect((await planTeamMove(place, server)).from.records).toEqual(RECORDS);
    await expect(query(server.url, "select * from squad_versions")).rejects.toThrow("exist");

    expect((await moveTeamStore(place, server)).keptAs).toBeNull();
    const remote = await open(server);
    expect([await contents(remote), await contents(store)]).toEqual([before, before]);
    await expect(add(store, "b")).rejects.toMatchObject({ code: "store-moved" });
    await expect(moveTeamStore(place, { ...server, project: "other" })).rejects.toMatchObject({ code: "store-moved" });

    await add(remote, "b");
    const { keptAs } = await moveTeamStore(server, place);
    expect(await contents(store)).toEqual(await contents(remote));
    expect(await contents(await open({ ...place, project: keptAs }))).toEqual(before);
    await add(store, "c");
    await expect(add(remote, "c")).rejects.toMatchObject({ code: "store-moved" });
  });

  test("is refused where the project has tasks, but not for another project's", async () => {
    const { place, store } = await localTeam();
    const url = await tempDatabase(kind);
    await add(await open({ url }), "theirs");
    await expect(moveTeamStore(place, { url })).rejects.toThrow('already has tasks of the project "default"');
    await add(store, "still open");
    await moveTeamStore(place, { url, project: "ours" });
    expect((await describeTeamStore({ url })).records.tasks).toBe(1);
  });

  test.each([
    ["is cut short", "closed the connection", () => "cut"],
    [
      "differs",
      "did not give back",
      (message) => Buffer.from(message.toString("latin1").replace("original", "0riginal"), "latin1"),
    ],
  ])("whose copy %s leaves nothing there, and the source open", async (_, words, meddle) => {
    const { place, store } = await localTeam();
    const relay = await startRelay(await tempDatabase(kind));
    relay.meddle = (message) => (message.includes("original") ? meddle(message) : undefined);
    await expect(moveTeamStore(place, { url: relay.url })).rejects.toThrow(words);
    expect((await describeTeamStore({ url: relay.url })).records.tasks).toBe(0);
    await add(store, "b");
  });

  test("whose last answer is lost keeps the source closed, and is finished by running it again", async () => {
    const { place, store } = await localTeam();
    const relay = await startRelay(await tempDatabase(kind));
    let copied = false;
    relay.meddle = (message) => {
      copied ||= message.includes("original");
      return copied && message.includes("commit") && message.length < 20 ? "cut" : undefined;
    };
    await expect(moveTeamStore(place, { url: relay.url })).rejects.toMatchObject({ code: "store-unconfirmed" });
    await expect(add(store, "b")).rejects.toThrow("run squad store move again");
    relay.meddle = () => {};
    expect((await moveTeamStore(place, { url: relay.url })).from.moved.done).toBe(true);
    expect((await describeTeamStore({ url: relay.url })).records).toEqual(RECORDS);
  });
});

test("a move loses no write that was accepted while it ran", async () => {
  const [{ place, store }, target] = [await localTeam(), await tempPlace("sqlite")];
  const moving = moveTeamStore(place, target);
  let accepted = 0;
  while (
    await add(store, `t${accepted}`).then(
      () => true,
      () => false,
    )
  )
    await new Promise((go) => setTimeout(go, ++accepted));
  await moving;
  expect((await describeTeamStore(target)).records.tasks).toBe(RECORDS.tasks + accepted);
});

test("the copy that was left behind can be reopened", async () => {
  const { place, store } = await localTeam();
  await moveTeamStore(place, await tempPlace("sqlite"));
  await reopenTeamStore(place);
  await add(store, "b");
  expect(await describeTeamStore(place)).toMatchObject({ moved: null, records: { tasks: 3 } });
});

test("a store is not moved to itself, nor one that is empty", async () => {
  const [{ place }, empty] = [await localTeam(), await tempPlace("sqlite")];
  await expect(moveTeamStore(place, place)).rejects.toThrow("already");
  await expect(moveTeamStore(empty, place)).rejects.toThrow("nothing to move");
  expect(existsSync(empty.file)).toBe(false);
});
