import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { TLSSocket } from "node:tls";
import { describeTeamStore } from "@squad/registry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { needs, sharedServer, tempDatabase } from "../../../test/support/databases.ts";
import { startRelay } from "../../../test/support/relay.ts";
import { freePort } from "../../../test/support/servers.mjs";
import { parseAddress } from "../src/server/address.ts";

const reach = async (url: string) => (await describeTeamStore({ url })).kind;
function setVariable(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each([
  ["postgres://u.ref:p@h:6543/db?pgbouncer=true&supa=base-pooler.x", "postgres://u.ref@h:6543/db", "clear tls"],
  ["postgresql://u:p@h/db?sslmode=require&channel_binding=require", "postgres://u@h:5432/db", "tls"],
  ["postgres://u:p@h/db?channel_binding=require&application_name=ci", "postgres://u@h:5432/db", "tls"],
  ["postgres://u:p@[::1]/db?sslmode=prefer&connect_timeout=0", "postgres://u@[::1]:5432/db", "tls clear"],
  ["postgres://u:p@a:1,b/db?sslmode=disable", "postgres://u@a:1,b:5432/db", "clear clear"],
  ["postgres://u:p@/db?host=/run/pg&sslmode=require", "postgres://u@%2Frun%2Fpg:5432/db", "clear"],
  ["postgres://u:p@%2Frun%2Fpg:5433/db", "postgres://u@%2Frun%2Fpg:5433/db", "clear"],
  ["postgres://?host=h&port=1&dbname=db&user=u&password=p", "postgres://u@h:1/db", "clear tls"],
  ["host=h dbname = db user=u password='p' sslmode=require", "postgres://u@h:5432/db", "tls"],
  ["mysql://u:p@h/db?sslaccept=strict", "mysql://u@h:3306/db", "checked"],
  ['mysql://u:p@h/db?ssl={"rejectUnauthorized":true}', "mysql://u@h:3306/db", "checked"],
])("%s is read", (url, name, ways) => {
  const address = parseAddress(url);
  expect(address).toMatchObject({ name, password: "p" });
  const routes = address.hosts.flat().map(({ tls }) => (tls ? (tls.checksHost ? "checked" : "tls") : "clear"));
  expect(routes.join(" ")).toBe(ways);
});

test("any text is an address or a clear error, which never quotes a password", () => {
  let seed = 11;
  const pieces = [..."@:/?&=%,[]'\\ #", "%2F", "h", "5432", "host=", "port=", "sslmode=", "/db", "é"];
  const piece = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return pieces[seed % pieces.length];
  };
  for (let round = 0; round < 5000; round++) {
    const start = round % 3 ? "postgres://me:hunter2@" : "password=hunter2 dbname=";
    const text = start + Array.from({ length: round % 9 }, piece).join("");
    let shown: string;
    try {
      shown = parseAddress(text).name;
    } catch (error) {
      expect(error.code, text).toBe("bad-store-url");
      shown = error.message;
    }
    expect(shown, text).not.toContain("hunter2");
  }
});

describe("PostgreSQL", () => {
  needs("postgres");

  test.each(["require", "prefer"])("takes a self-signed certificate with PGSSLMODE=%s, as psql does", async (mode) => {
    const relay = await startRelay(await tempDatabase("postgres"));
    const sent: Buffer[] = [];
    relay.meddle = (message) => void sent.push(message);
    setVariable("PGSSLMODE", mode);
    expect(await reach(relay.url)).toBe("postgres");
    expect(sent.join()).not.toContain("select");
  });

  test("is reached by a socket, by the second of two hosts, and with channel binding", async () => {
    const url = new URL(await tempDatabase("postgres"));
    const folder = mkdtempSync(join(tmpdir(), "squad-socket-"));
    const relay = createServer((client) => void client.pipe(connect(Number(url.port), url.hostname)).pipe(client));
    await once(relay.listen(join(folder, ".s.PGSQL.5432")), "listening");
    onTestFinished(() => {
      relay.close();
      rmSync(folder, { recursive: true, force: true });
    });
    const at = (place: string, query = "") => reach(`${url.href.replace(url.host, place)}?${query}`);
    expect(await at("", `host=${folder}`)).toBe("postgres");
    expect(await at(encodeURIComponent(folder))).toBe("postgres");
    expect(await at(`127.0.0.1:${await freePort()},${url.host}`, "target_session_attrs=read-write")).toBe("postgres");
    expect(await at(url.host, "channel_binding=require")).toBe("postgres");
  });

  /** A server with TLS that gives one answer to a login, and notes what it is sent after that. */
  async function scriptedServer(answer: Buffer) {
    const { certificate } = await sharedServer("postgres");
    const pem = { cert: readFileSync(certificate), key: readFileSync(join(dirname(certificate), "key.pem")) };
    const heard: Buffer[] = [];
    const server = createServer((socket) =>
      socket.once("data", () => {
        socket.write("S");
        const tls = new TLSSocket(socket, { isServer: true, ...pem }).on("error", () => {});
        tls.once("data", () => tls.on("data", (data) => heard.push(data)).write(answer));
      }),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    return { heard, url: `postgres://me:hunter2@127.0.0.1:${server.address().port}/db?sslmode=require` };
  }
  const message = (type: string, body: string) =>
    Buffer.from(`${type}\0\0\0${String.fromCharCode(body.length + 4)}${body}`);

  test.each([
    ["asks for the password as it is", message("R", "\0\0\0\x03")],
    ["asks for MD5", message("R", "\0\0\0\x05salt")],
    ["offers SCRAM alone", message("R", "\0\0\0\x0aSCRAM-SHA-256\0\0")],
    ["asks for nothing", Buffer.concat([message("R", "\0\0\0\0"), message("Z", "I")])],
  ])("with channel_binding=require, a server that %s is refused and told nothing", async (_, answer) => {
    const { url, heard } = await scriptedServer(answer);
    await expect(reach(`${url}&channel_binding=require`)).rejects.toThrow("did not use channel binding");
    expect(heard).toEqual([]);
  });

  test("a pooler that refuses options is not taken for a server that is down", async () => {
    const { url } = await scriptedServer(message("E", "SFATAL\0C08P01\0Munsupported startup parameter: options\0\0"));
    await expect(reach(`${url}&options=-csearch_path%3Dsquad`)).rejects.toThrow("ALTER ROLE");
  });
});
