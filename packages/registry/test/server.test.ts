import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { describeTeamStore, openSpecStore, openTeamStore, type TeamStore } from "@squad/registry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { needs, SERVERS, sharedServer, tempDatabase } from "../../../test/support/databases.ts";
import { startRelay } from "../../../test/support/relay.ts";
import { createDatabase, freePort, query, startServer } from "../../../test/support/servers.mjs";
import { record } from "./spec-record.ts";
import { ids, open, task } from "./team-fixtures.ts";

const add = (store: TeamStore, id: string) => store.write((writer) => writer.putTasks([task(id, 1)]));
const stored = async (store: TeamStore) => ids(await store.read((reader) => reader.tasks())).sort();
const isCommit = (message: Buffer) => /commit\0?$/.test(message.toString());

async function failure(call: Promise<unknown>) {
  const error = await call.then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain("hunter2");
  return `${error.code}: ${error.message}`;
}

describe.each(SERVERS)("a %s server", (kind) => {
  needs(kind);

  test("that is down is named, without the password", async () => {
    const place = `127.0.0.1:${await freePort()}/team`;
    expect(await failure(openTeamStore({ url: `${kind}://me:hunter2@${place}` }))).toContain(
      `store-unavailable: ${kind}://me@${place} cannot be reached`,
    );
  });

  test("says which of the login and the database is wrong", async () => {
    const url = await tempDatabase(kind);
    expect(await failure(openTeamStore({ url: url.replace("hunter2", "hunter22") }))).toContain("refused the login");
    expect(await failure(openTeamStore({ url: `${url}x` }))).toContain("Create the database");
  });

  test("that falls silent is given up, at the login or in a write, and used again when it answers", async () => {
    const relay = await startRelay(await tempDatabase(kind));
    const url = `${relay.url}?connect_timeout=2`;
    const store = await open({ url });
    const writing = store.write(async (writer) => {
      await writer.putTasks([task("lost", 1)]);
      relay.meddle = () => "drop";
      expect(await Promise.all([failure(openTeamStore({ url })), failure(writer.tasks())])).toEqual(
        Array(2).fill(expect.stringContaining("gave no answer for 2 seconds")),
      );
      throw new Error("given up");
    });
    await expect(writing).rejects.toThrow("given up");
    relay.meddle = () => {};
    expect(await stored(await open({ url: relay.url }))).toEqual([]);
    await add(store, "a");
    expect(await stored(store)).toEqual(["a"]);
  });

  test("that restarts keeps nothing of the write under way, and is found again", async () => {
    const server = await startServer(kind);
    onTestFinished(server.remove);
    const url = await createDatabase(server.url);
    const [busy, idle] = [await open({ url }), await open({ url })];
    await add(busy, "before");
    const change = vi.fn(async (writer) => {
      await writer.putTasks([task("first half", 1)]);
      await server.crash();
      await server.start();
      await writer.putTasks([task("second half", 2)]);
    });
    expect(await failure(busy.write(change))).toMatch(/^store-unavailable: .* closed the connection/);
    expect(change).toHaveBeenCalledOnce();
    await add(idle, "after");
    expect(await stored(busy)).toEqual(["after", "before"]);
  });

  test("whose answer to a commit is lost is not written to twice", async () => {
    const relay = await startRelay(await tempDatabase(kind));
    const store = await open({ url: relay.url });
    relay.meddle = (message) => (isCommit(message) ? "cut" : undefined);
    const change = vi.fn((writer) => writer.putTasks([task("a", 1)]));
    expect(await failure(store.write(change))).toMatch(/^store-unconfirmed: .*look before you repeat it/);
    relay.meddle = () => {};
    expect([change.mock.calls.length, await stored(store)]).toEqual([1, ["a"]]);
  });

  test("is not taken for silent by the last in a long line of writers", async () => {
    const url = `${await tempDatabase(kind)}?connect_timeout=4`;
    const stores = await Promise.all(Array.from({ length: 10 }, () => open({ url })));
    const slowly = (store: TeamStore, i: number) =>
      store.write(async (writer) => {
        await sleep(500);
        await writer.putTasks([task(`${i}`, i)]);
      });
    await Promise.all(stores.map(slowly));
    expect(await stored(stores[0])).toHaveLength(10);
  });

  test("gives the time, whatever this machine's clock says", async () => {
    const store = await open({ url: await tempDatabase(kind) });
    const now = Date.now();
    vi.setSystemTime(now + 86_400_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(Math.abs((await store.write(async (writer) => writer.now)) - now)).toBeLessThan(60_000);
  });

  test("gets its tables once from many first connections, for both stores", async () => {
    const relay = await startRelay(await tempDatabase(kind));
    const made: string[] = [];
    relay.meddle = (message) => void made.push(...(message.toString().match(/create table .(team|spec)_\w+/g) ?? []));
    const specs = async () => {
      const store = await openSpecStore(relay);
      await store.update({ put: [record("a")], move: [{ from: "a", to: "b" }] });
      await store.close();
    };
    await Promise.all([1, 2, 3, 4].flatMap(() => [open({ url: relay.url }), specs()]));
    expect([made.length, new Set(made).size]).toEqual([15, 15]);
  });

  test.each(["team_agents", "alter table"])("finishes making its tables after that was cut short at %s", async (at) => {
    const relay = await startRelay(await tempDatabase(kind));
    relay.meddle = (message) => (message.includes(at) ? "cut" : undefined);
    expect(await failure(openTeamStore({ url: relay.url }))).toContain("closed the connection");
    relay.meddle = () => {};
    const store = await open({ url: relay.url });
    expect(await store.read((reader) => reader.events())).toEqual([]);
  });

  test("keeps a newer store, or another program's tables, as they are", async () => {
    const url = await tempDatabase(kind);
    await query(url, "create table team_tasks (id integer)");
    expect(await failure(openTeamStore({ url }))).toContain("has a table team_tasks that Squad did not make");
    await query(url, "drop table team_tasks");
    await open({ url });
    await query(url, "update squad_versions set version = 99");
    expect(await failure(openTeamStore({ url }))).toMatch(/^store-too-new: .*format 99/);
  });

  test("refuses a key that it cannot hold whole", async () => {
    const store = await open({ url: await tempDatabase(kind) });
    const id = Array.from({ length: 300 }, () => crypto.randomUUID()).join("");
    expect(await failure(add(store, id))).toMatch(/^store-limit: /);
    expect(await stored(store)).toEqual([]);
  });

  test("is reached over TLS, and checked as far as the URL asks", async () => {
    const relay = await startRelay(await tempDatabase(kind));
    const clear: Buffer[] = [];
    relay.meddle = (message) => void clear.push(message);
    const ca = encodeURIComponent((await sharedServer(kind)).certificate);
    const named = relay.url.replace("127.0.0.1", "localhost");
    for (const url of [
      `${relay.url}?sslmode=require`,
      `${relay.url}?ssl-mode=VERIFY_CA&ssl-ca=${ca}`,
      `${named}?sslmode=verify-full&sslrootcert=${ca}`,
    ]) {
      expect((await describeTeamStore({ url })).kind).toBe(kind);
    }
    expect(clear.join()).not.toContain("select");
    expect(await failure(openTeamStore({ url: `${named}?sslmode=verify-full` }))).toContain("Check sslmode");
    expect(await failure(openTeamStore({ url: `${relay.url}?sslrootcert=${ca}` }))).toContain("sslmode");
  });
});

describe("PostgreSQL", () => {
  needs("postgres");

  test("knows a table's size as soon as many tasks are written, so that it plans claims for it", async () => {
    const url = await tempDatabase("postgres");
    const store = await open({ url });
    await store.write((writer) => writer.putTasks(Array.from({ length: 300 }, (_, i) => task(`t${i}`, i))));
    expect(await query(url, "select reltuples from pg_class where relname = 'team_tasks'")).toEqual([
      { reltuples: 300 },
    ]);
  });
});

describe("a server that merges transactions", () => {
  needs("mysql");

  /** Has MariaDB answer as Dolt does, with 1105 and words. */
  function answer(words: string) {
    const signal = Buffer.from(`\x03signal sqlstate 'HY000' set mysql_errno = 1105, message_text = "${words}"`);
    return Buffer.concat([Buffer.from([signal.length, 0, 0, 0]), signal]);
  }

  test("is understood though it gives one number for most errors", async () => {
    const url = await tempDatabase("mysql");
    await open({ url });
    await query(url, "update squad_versions set version = 0");
    const relay = await startRelay(url);
    relay.meddle = (message) => {
      if (message.includes("create table `team")) return answer("table with name x already exists");
      if (message.includes("create index")) return answer("Duplicate key name 'x'");
      if (message.includes("alter table")) return answer("Column 'holds' already exists");
      if (message.includes("'long'")) return answer("string 'x' is too large for column 'id'");
      return message.includes("'denied'") ? answer("command denied to user 'squad'") : undefined;
    };
    const store = await open({ url: relay.url });
    expect(await failure(add(store, "long"))).toMatch(/^store-limit: /);
    expect(await failure(add(store, "denied"))).toContain("The user needs the right");
  });

  test("sees a new value in one cell from every writer, and a writer whose commit it refuses starts over", async () => {
    const url = await tempDatabase("mysql");
    const relay = await startRelay(url);
    const store = await open({ url: relay.url });
    // What Dolt answers to a commit that it cannot merge.
    const refusal = Buffer.from("\x03signal sqlstate '40001' set mysql_errno = 1213");
    const turns: string[] = [];
    relay.meddle = (message) => {
      if (message.includes("team_projects")) turns.push(message.toString());
      if (!isCommit(message) || turns.length > 1) return undefined;
      return Buffer.concat([Buffer.from([refusal.length, 0, 0, 0]), refusal]);
    };
    let attempts = 0;
    await store.write((writer) => writer.putTasks([task(`attempt ${++attempts}`, 1)]));
    expect(await stored(store)).toEqual(["attempt 2"]);
    expect(new Set(turns).size).toBe(2);
  });
});

test.each([
  ["hunter2", "cannot be read"],
  ["redis://me:hunter2@HOST/db", "cannot be read"],
  ["postgres://me:hunter2#x@HOST/db", "%23"],
  ["postgres://HOST/hunter2@HOST/db", "%2F"],
  ["postgres://HOST?hunter2@HOST/db", "%3F"],
  ["postgres://me:hunter2%@HOST/db", "stray %"],
  ["mysql://me:hunter2@HOST", "names no database"],
  ["mysql://me@HOST/db?password=hunter2", 'unknown option "password"'],
  ["postgres://me:hunter2@HOST/db?sslmod=require", "The options are sslmode"],
  ["postgres://me:hunter2@HOST/db?sslmode=maybe", "Use one of disable, allow"],
  ["postgres://me:hunter2@HOST/db?sslmode=disable&channel_binding=require", "needs TLS"],
  ["postgres://me:hunter2@HOST/db?channel_binding=required", "Use one of disable, prefer, require"],
  ["postgres://me:hunter2@HOST/db?gssencmode=require", "gssencmode"],
  ["postgres://me:hunter2@HOST/db?port=99999", "wrong port"],
  ["dbname=db password='hunter2", "cannot be read"],
  ["postgres://me:hunter2@HOST/db?sslmode=verify-ca", "no sslrootcert"],
  ["postgres://me:hunter2@HOST/db?sslrootcert=no-such.pem", "no-such.pem"],
  ["postgres://me:hunter2@HOST/db?connect_timeout=soon", "2 to 3600"],
])("the URL %s is refused", async (url, words) => {
  const message = await failure(openTeamStore({ url: url.replaceAll("HOST", `127.0.0.1:${await freePort()}`) }));
  expect(message).toMatch(/^bad-store-url: /);
  expect(message).toContain(words);
});
