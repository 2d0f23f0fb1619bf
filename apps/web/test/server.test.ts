import { once } from "node:events";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { readLogWindow } from "../src/server/read-log.ts";
import { served } from "./served.ts";

const ROUTES = [
  ...["/", "/api/runs", "/api/log", "/api/prompt", "/api/diff", "/api/tidy", "/api/spec", "/api/trash", "/nothing"].map(
    (path) => ["GET", path],
  ),
  ...["/api/steer", "/api/tidy", "/api/undo"].map((path) => ["POST", path]),
];

test("every route wants the token, its own host and its own origin", async () => {
  const { ask, cookie, origin, port } = await served(tempProject().root);
  for (const [method, path] of ROUTES) {
    const status = async (headers: Record<string, string>, query = "") =>
      (await ask(path + query, { method, headers })).status;
    expect(await status({ origin }), path).toBe(401);
    expect(await status({ origin, cookie: `${cookie}x` }), path).toBe(401);
    expect(await status({ origin, cookie }, "?token=wrong"), path).toBe(401);
    expect(await status({ origin, cookie, host: `other.example:${port}` }), path).toBe(403);
    for (const other of ["http://other.example", "http://127.0.0.1:1", "null", `${origin}.other.example`])
      expect(await status({ origin: other, cookie }), `${path} from ${other}`).toBe(403);
    if (method === "POST") expect(await status({ cookie }), path).toBe(403);
    if (path !== "/") expect(await status({ cookie, "sec-fetch-site": "same-site" }), path).toBe(403);
    expect([200, 400, 404], path).toContain(await status({ origin, cookie }));
  }
});

test("the token is traded for a cookie that no script can read, under a policy that allows only the page", async () => {
  const { ask, url, cookie } = await served(tempProject().root);
  const { status, headers, text } = await ask(`/${new URL(url).search}`);
  expect(status).toBe(200);
  expect(headers["set-cookie"]).toEqual([`${cookie}; Path=/; HttpOnly; SameSite=Strict`]);
  expect(String(headers["content-security-policy"]).replace(/'sha256-\S+'/g, "hash")).toBe(
    "default-src 'none'; script-src hash; style-src hash; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
  );
  expect(text).not.toContain(cookie.split("=")[1]);
  const other = await served(tempProject().root);
  expect((await other.ask("/", { headers: { cookie } })).status).toBe(401);
});

test("only the project's own Markdown can be read", async () => {
  const files = tempProject({
    "specs/one/tasks.md": "Tasks",
    "specs/one/spec.md": Buffer.from("\ufeffAñadido", "utf16le"),
    ".env": "SECRET",
    ".git/note.md": "SECRET",
    "../outside/secret.md": "SECRET",
    "huge.md": "x".repeat(3_000_000),
  });
  symlinkSync("../../outside/secret.md", files.path("specs/out.md"));
  symlinkSync("../../outside", files.path("specs/away"));
  symlinkSync("../.env", files.path("specs/env.md"));
  const { get } = await served(files.root);
  expect(await get("spec", { path: "specs/one" })).toEqual({
    files: ["specs/one/spec.md", "specs/one/tasks.md"],
    path: "specs/one/spec.md",
    text: "Añadido",
  });
  const refused = [
    "../outside/secret.md",
    files.path("../outside/secret.md"),
    "specs/out.md",
    "specs/away",
    "specs/away/secret.md",
  ];
  for (const path of [...refused, "specs/env.md", ".env", ".git/note.md", "..", ".", "gone.md", "huge.md/x.md"]) {
    expect((await get("spec", { path })).code, path).toBe("no-such-spec");
    expect((await get("spec", { path: "specs", file: path })).code, path).toBe("no-such-spec");
  }
  expect((await get("spec", { path: "huge.md" })).code).toBe("too-large");
});

test("a bad request gets its cause, and changes nothing", async () => {
  const files = tempProject({ "specs/a.md": "# A\n" });
  const before = files.snapshot("..");
  const { ask, get, post, cookie, origin } = await served(files.root);
  expect(await post("undo", {})).toMatchObject({ code: "bad-request", message: expect.stringContaining("operation") });
  expect((await post("undo", { operation: "../../.." })).message).toContain("../../..");
  expect((await post("tidy", { planId: "stale", unticked: [] })).code).toBe("plan-changed");
  expect((await post("steer", { run: "r", request: { type: "exec", text: "x" } })).code).toBe("bad-request");
  expect((await get("log", { run: "r", task: "t", from: "-1" })).code).toBe("bad-request");
  expect((await get("runs", { cursors: "{" })).code).toBe("bad-request");
  expect((await ask("/api/undo", { method: "POST", headers: { cookie, origin }, body: "{" })).status).toBe(400);
  expect(files.snapshot("..")).toEqual(before);
});

test("a log's windows hold each of its lines once, forwards and backwards", async () => {
  const files = tempProject({}, { git: false });
  const lines = fc.array(fc.tuple(fc.constantFrom("é", "😀", "x"), fc.nat(9000)), { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(lines, async (parts) => {
    const text = parts.map(([letter, length]) => `${letter.repeat(length)}\n`).join("");
    files.write("log", text);
    const read = (place: object) => readLogWindow(files.path("log"), place);
    const [forwards, backwards] = [[await read({ from: 0 })], [await read({})]];
    while (forwards.at(-1).end < Buffer.byteLength(text)) forwards.push(await read({ from: forwards.at(-1).end }));
    while (backwards[0].start > 0) backwards.unshift(await read({ to: backwards[0].start }));
    for (const windows of [forwards, backwards])
      expect(windows.map((window) => window.text).join("") === text).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
  files.write("log", "\u001b[31mred\u001b[0m\n");
  expect((await readLogWindow(files.path("log"), {})).text).toBe("red\n");
  expect((await readLogWindow(files.path("none"), {})).size).toBe(0);
});

test("with --json, the command gives its address and port, and then serves", async () => {
  const server = tempProject().start(["ui", "--json"], { stdio: "pipe" });
  onTestFinished(() => void server.kill());
  const printed = JSON.parse(String(await once(server.stdout, "data")));
  expect(printed).toEqual({ url: expect.stringContaining(`:${printed.port}/`), port: expect.any(Number) });
  expect((await fetch(printed.url)).status).toBe(200);
});

test("the command prints its address first, refuses a port that is taken, and ends on Ctrl-C", async () => {
  const files = tempProject();
  const server = files.start(["ui"], { stdio: "pipe" });
  onTestFinished(() => void server.kill());
  const [first] = String(await once(server.stdout, "data")).split("\n");
  expect(first).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  expect((await fetch(first)).status).toBe(200);
  expect(files.run(["ui", "--port", new URL(first).port], { status: 2 }).stderr).toContain("is in use");
  expect(files.run(["ui", "--port", "70000"], { status: 2 }).stderr).toContain("0 to 65535");
  server.kill("SIGINT");
  expect(await once(server, "exit")).toEqual([0, null]);
});
