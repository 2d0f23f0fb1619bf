import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { prose, spec, tempProject } from "#testing";

type TestProject = ReturnType<typeof tempProject>;

const CLI = fileURLToPath(new URL("../dist/index.js", import.meta.url));
const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

/** The SDK's client on the built command. Every result is held to the size limit. */
async function connect(project: TestProject, { cwd = "", ...options }: ClientOptions & { cwd?: string } = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const env = project.environment() as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: project.path(cwd), env }),
  );
  onTestFinished(() => client.close());
  async function attempt(name: string, args?: Record<string, unknown>) {
    const result = await client.callTool({ name, arguments: args });
    const { text } = result.content[0] as { text: string };
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(16_000);
    const data = JSON.parse(text);
    expect(result.structuredContent).toEqual(data);
    expect(result.isError ?? false).toBe("error" in data);
    return data;
  }
  async function call(name: string, args?: Record<string, unknown>) {
    const data = await attempt(name, args);
    expect(data.error).toBeUndefined();
    return data;
  }
  const errorOf = async (name: string, args?: Record<string, unknown>) => (await attempt(name, args)).error;
  return { client, attempt, call, errorOf };
}

function beads(...issues: Record<string, unknown>[]) {
  const usual = { status: "open", priority: 2, issue_type: "task", updated_at: "2024-01-01T00:00:00Z" };
  return issues.map((issue) => `${JSON.stringify({ title: issue.id, ...usual, ...issue })}\n`).join("");
}

function session(...calls: [string, object][]) {
  const messages = [
    { id: 0, method: "initialize", params: HELLO },
    { method: "notifications/initialized" },
    ...calls.map(([name, args], index) => ({ id: index + 1, method: "tools/call", params: { name, arguments: args } })),
  ];
  return messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
}

test.each([
  ["the 2025 protocol", {}],
  ["the 2026 protocol", { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
])("lists its tools in an empty folder, and creates nothing, by %s", async (_, options) => {
  const project = tempProject({}, { git: false });
  const { client, call } = await connect(project, options);
  const { tools } = await client.listTools();
  expect(client.getInstructions()).toContain("search_specs");
  // A host that checks calls itself must let "" through for an optional argument.
  const { agent, id } = tools.find(({ name }) => name === "claim_task").inputSchema.properties;
  expect([agent.minLength, id.minLength]).toEqual([1, undefined]);
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name)).toEqual([
    "claim_task",
    "close_task",
    "release_task",
    "heartbeat",
    "record_decision",
  ]);
  for (const { annotations, inputSchema } of tools) {
    expect(annotations?.readOnlyHint || annotations?.destructiveHint === false).toBe(true);
    for (const property of Object.values(inputSchema.properties ?? {})) expect(property).toHaveProperty("description");
  }
  expect(project.has(".squad")).toBe(false);

  expect(await call("search_specs", { query: "login" })).toEqual({
    total: 0,
    specs: [],
    warnings: [expect.stringContaining("No folder of specs")],
  });
  expect(await call("compare_draft", { text: spec(1) })).toMatchObject({ duplicate: false });
  expect(await call("list_tasks")).toMatchObject({ total: 0, tasks: [] });
  expect(await call("list_decisions")).toEqual({ total: 0, decisions: [] });
  expect(project.snapshot()).toEqual({});
});

test("with no folder of specs, it searches and compares with all the project's Markdown", async () => {
  const project = tempProject({ ".planning/phases/01-login/01-PLAN.md": spec(1, "Login"), "src/a.js": "" });
  const { call } = await connect(project, { cwd: "src" });
  const specs = [{ path: ".planning/phases/01-login/01-PLAN.md" }];
  expect(await call("search_specs", { query: "login" })).toMatchObject({ specs });
  expect(await call("compare_draft", { text: spec(1, "Login") })).toMatchObject({ duplicate: true, specs });
});

test("answers about specs from a subfolder, and changes none", async () => {
  const project = tempProject({
    "specs/login.md": `${spec(1, "Login")}\nPasswords expire. See [gone](gone.md).\n`,
    "specs/old.md": spec(2),
    "specs/old copy.md": spec(2),
    "src/app.ts": "// specs/login.md\n",
  });
  project.commit(200);
  const before = project.snapshot();
  const { call, errorOf } = await connect(project, { cwd: "src" });

  expect((await call("search_specs", { query: "password" })).specs).toEqual([
    { path: "specs/login.md", title: "Login", excerpt: "Passwords expire. See [gone](gone.md)." },
  ]);
  expect(await call("compare_draft", { text: `# Signing in\n\n${prose(1)}` })).toMatchObject({
    duplicate: true,
    specs: [{ path: "specs/login.md" }],
  });
  expect(await call("compare_draft", { text: spec(3) })).toMatchObject({ duplicate: false, specs: [] });
  expect(await call("show_spec", { path: "specs/login.md" })).toMatchObject({ referencedBy: ["src/app.ts"] });
  expect((await call("list_duplicates")).groups).toEqual([
    { identical: true, similarity: 1, paths: ["specs/old copy.md", "specs/old.md"] },
  ]);
  expect((await call("check_specs")).findings[0]).toMatchObject({ rule: "broken-link", path: "specs/login.md" });
  expect((await call("check_specs", { since: "HEAD" })).total).toBe(0);
  expect(await call("assess_specs", { path: "specs/login.md" })).toMatchObject({
    byVerdict: { unknown: 1 },
    specs: [{ path: "specs/login.md", verdict: "unknown", action: "keep" }],
  });
  expect((await call("assess_specs", { verdict: "done" })).specs).toEqual([]);
  expect(await call("check_gate", { path: "specs/old.md" })).toMatchObject({ verdict: "WARN" });

  const plan = await call("plan_cleanup", { olderThan: "90d" });
  expect(plan).toMatchObject({ applied: false, wouldRemove: 2, command: "squad spec cleanup --older-than 90d" });
  expect(project.run(["spec", "cleanup", "--older-than", "90d"]).stdout).toContain(plan.planId);
  expect((await call("plan_cleanup", { olderThan: "90d", list: "protected" })).protected).toEqual([
    { path: "specs/login.md", reason: "referenced", by: ["src/app.ts"] },
  ]);
  expect((await errorOf("plan_cleanup", { olderThan: "90d", apply: true })).message).toContain("no argument apply");
  expect(project.snapshot()).toEqual(before);
});

test("takes an agent from a claim to a close", async () => {
  const after = [{ issue_id: "b", depends_on_id: "a", type: "blocks" }];
  const project = tempProject({
    ".beads/issues.jsonl": beads(
      { id: "a", description: "Build it.\n\nFiles: `src/a.ts`" },
      { id: "b", dependencies: after },
    ),
    "specs/a.md": "# A\n\n## Files\n\n- `src/a.ts`\n",
  });
  const { call, errorOf } = await connect(project);
  expect((await call("list_tasks", { ready: true })).tasks).toMatchObject([{ id: "a" }]);
  expect((await call("show_task", { id: "b" })).task.waitsFor).toEqual(["a"]);
  expect((await call("claim_task", { agent: "ann", id: null })).task).toMatchObject({
    id: "a",
    assignee: "ann",
    description: expect.stringContaining("Build it."),
  });
  expect((await call("heartbeat", { agent: "ann" })).agent).toMatchObject({ state: "working", task: "a" });
  expect((await call("check_gate", { path: "specs/a.md" })).verdict).toBe("BLOCK");
  expect(await errorOf("claim_task", { agent: "ann" })).toMatchObject({ next: expect.stringContaining("close_task") });
  expect((await errorOf("claim_task", { agent: "bob", id: "a" })).code).toBe("task-taken");
  expect((await errorOf("claim_task", { agent: "bob", id: "b" })).code).toBe("task-not-ready");

  expect(await call("release_task", { agent: "ann" })).toMatchObject({ released: "a", agent: { state: "idle" } });
  expect((await call("release_task", { agent: "ann" })).released).toBeNull();
  await call("claim_task", { agent: "bob" });
  expect((await errorOf("close_task", { agent: "ann", id: "a" })).code).toBe("claim-lost");
  await call("close_task", { agent: "bob", id: "a", commit: "abc1234" });
  expect(await call("list_tasks")).toMatchObject({ tasks: [{ id: "b" }], closedLeftOut: 1 });
  expect((await call("list_tasks", { status: "closed" })).tasks).toMatchObject([{ id: "a", assignee: "bob" }]);
  expect((await call("list_tasks", { status: "done" })).warnings).toEqual([expect.stringContaining("closed, open")]);
  expect(project.json(["task", "show", "a"]).task.commit).toBe("abc1234");
});

test("tells a silent agent that it lost its task, and lets it take another", async () => {
  const project = tempProject({ ".beads/issues.jsonl": beads({ id: "a" }, { id: "b" }) });
  const { call, errorOf } = await connect(project);
  await call("claim_task", { agent: "ann", id: "a" });
  project.write(".squad/squad.config.json", '{ "team": { "heartbeatTimeout": "1ms" } }');
  await call("claim_task", { agent: "bob", id: "a" });
  project.remove(".squad/squad.config.json");
  expect((await call("heartbeat", { agent: "ann" })).agent.task).toBeNull();
  expect((await errorOf("close_task", { agent: "ann", id: "a" })).code).toBe("claim-lost");
  expect((await call("claim_task", { agent: "ann" })).task.id).toBe("b");
});

test("records a decision once, and finds it", async () => {
  const project = tempProject();
  const { call } = await connect(project);
  const decision = { agent: "ann", title: "Store times in UTC", body: "Zones are for display." };
  expect((await call("record_decision", decision)).added).toBe(true);
  expect((await call("record_decision", decision)).added).toBe(false);
  await call("record_decision", { agent: "bob", title: "Use tabs" });
  expect((await call("list_decisions")).decisions).toMatchObject([{ author: "bob" }, { author: "ann" }]);
  expect((await call("list_decisions", { containing: "ZONES" })).decisions).toMatchObject([{ title: decision.title }]);
  expect(project.read(".squad/decisions/active.md")).toContain(decision.body);
});

test("gives bad arguments and typed errors as tool errors, and goes on", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "../outside.md": spec(2) });
  const { client, call, errorOf } = await connect(project);
  const cases: [string, Record<string, unknown>, string, string][] = [
    ["search_specs", {}, "usage", "query is required"],
    ["search_specs", { query: "" }, "usage", "query: It is empty"],
    ["search_specs", { query: "a", limit: 1000 }, "usage", "limit: "],
    ["search_specs", { query: "a", limit: "9".repeat(100_000) }, "usage", "characters left out"],
    ["search_specs", { topic: "a" }, "usage", "search_specs takes: query, limit, offset"],
    ["compare_draft", { text: "x".repeat(1_000_001) }, "usage", "1000000"],
    ["list_duplicates", { threshold: 0 }, "bad-threshold", "above 0"],
    ["show_spec", { path: "specs/none.md" }, "bad-path", "does not exist"],
    ["show_spec", { path: "../outside.md" }, "bad-path", "outside the project"],
    ["check_gate", { path: "../outside.md" }, "bad-input", "outside the project"],
    ["check_gate", { path: "specs/a\0.md" }, "usage", "NUL"],
    ["check_specs", { since: "--help" }, "bad-ref", "not a commit"],
    ["plan_cleanup", { olderThan: "ages" }, "bad-duration", "7d"],
    ["show_task", { id: "none" }, "no-such-task", "none"],
    ["claim_task", { agent: "a,b" }, "bad-input", "comma"],
    ["record_decision", { agent: "ann", title: " " }, "bad-decision", "title"],
  ];
  for (const [name, args, code, words] of cases) {
    expect(await errorOf(name, args)).toMatchObject({ code, message: expect.stringContaining(words) });
  }
  await expect(client.callTool({ name: "apply_cleanup" })).rejects.toThrow("not found");
  expect((await call("show_spec", { path: "specs/a.md" })).title).toBe("Spec 1");
});

test("sees the project as it is at each call", async () => {
  const project = tempProject({ ".squad/squad.config.json": "{ broken", "specs/a.md": "# Apples\n" });
  const { call, errorOf } = await connect(project);
  const fruit = async () =>
    (await call("search_specs", { query: "apples" })).specs.map(({ path }: { path: string }) => path);
  expect((await errorOf("search_specs", { query: "apples" })).code).toBe("bad-config");
  project.remove(".squad/squad.config.json");
  expect(await fruit()).toEqual(["specs/a.md"]);
  project.writeAll({ "specs/b.md": "# Apples\n", "notes/c.md": "# Apples\n" });
  expect(await fruit()).toEqual(["specs/a.md", "specs/b.md"]);
  project.write(".squad/squad.config.ts", 'export default { specs: { roots: ["notes"] } };');
  expect(await fruit()).toEqual(["notes/c.md"]);
  project.write(".squad/squad.config.ts", 'export default { specs: { roots: ["specs"] } };');
  project.remove("specs/a.md");
  project.remove(".squad/.state");
  expect(await fruit()).toEqual(["specs/b.md"]);

  expect((await call("list_tasks")).total).toBe(0);
  project.write(".beads/issues.jsonl", beads({ id: "a" }));
  expect((await call("list_tasks")).tasks).toMatchObject([{ title: "a" }]);
  project.write(".beads/issues.jsonl", beads({ id: "a", title: "Renamed", updated_at: "2024-02-01T00:00:00Z" }));
  expect((await call("list_tasks")).tasks).toMatchObject([{ title: "Renamed" }]);
});

test("gives each task to one agent, and keeps every decision, when two servers take many calls at once", async () => {
  const ids = ["a", "b", "c", "d", "e"];
  const project = tempProject({ ".beads/issues.jsonl": beads(...ids.map((id) => ({ id }))), "specs/a.md": spec(1) });
  const servers = await Promise.all([connect(project), connect(project)]);
  const claims = await Promise.all(
    servers.flatMap(({ attempt, call }, server) =>
      ids.map(async (id) => {
        const agent = `agent-${server}${id}`;
        const [claim] = await Promise.all([
          attempt("claim_task", { agent }),
          call("record_decision", { agent, title: `From ${agent}` }),
          call("check_specs"),
        ]);
        return claim.task?.id ?? claim.error.code;
      }),
    ),
  );
  expect(claims.sort()).toEqual([...ids, ...ids.map(() => "nothing-ready")]);
  expect((await servers[0].call("list_decisions")).total).toBe(10);
});

test("pages through long lists without a gap, and says what it cut", async () => {
  const issues = Array.from({ length: 120 }, (_, n) => ({ id: `t-${n}`, title: "長".repeat(150) }));
  const copies = Array.from({ length: 150 }, (_, n) => [`specs/one-of-many-copies-${n}.md`, "# Apples\n"]);
  const project = tempProject({
    ".beads/issues.jsonl": beads(...issues, { id: "long", description: "🍎".repeat(50_000) }),
    ...Object.fromEntries(copies),
  });
  const { call } = await connect(project);
  const seen: string[] = [];
  for (let offset = 0; offset !== undefined; ) {
    const { tasks, tasksLeftOut = 0, nextOffset } = await call("list_tasks", { limit: 100, offset });
    seen.push(...tasks.map(({ id }: { id: string }) => id));
    expect(seen.length + tasksLeftOut).toBe(121);
    offset = nextOffset;
  }
  expect(seen).toEqual([...issues.map(({ id }) => id), "long"]);
  expect((await call("show_task", { id: "long" })).task.description).toMatch(/^🍎+… \[\d+ characters left out\]$/u);
  const [group] = (await call("list_duplicates")).groups;
  expect(group.pathsLeftOut).toBeGreaterThan(0);
  expect(group.paths.length + group.pathsLeftOut).toBe(150);
  expect((await call("search_specs", { query: "apples" })).warnings).toEqual([expect.stringContaining("More specs")]);
});

test("prints only protocol, and answers what it was asked before stdin closed", () => {
  const project = tempProject({
    ".squad/squad.config.ts": 'console.log("logged"); process.stdout.write("written"); export default {};',
    "specs/a.md": "# Apples\n",
  });
  const input = `not JSON\n${session(["search_specs", { query: "apples" }], ["heartbeat", { agent: "ann" }])}`;
  const { stdout, stderr } = project.run(["mcp"], { input });
  const answers = stdout.trimEnd().split("\n");
  expect(answers.map((line) => JSON.parse(line))).toMatchObject([
    { id: 0 },
    { id: 1, result: { structuredContent: { total: 1 } } },
    { id: 2, result: { structuredContent: { agent: { name: "ann" } } } },
  ]);
  expect(stderr).toContain("written");
});

test("ends, and says why, on a message over the limit", async () => {
  const server = tempProject().start(["mcp"], { stdio: "pipe" });
  onTestFinished(() => void server.kill());
  let stderr = "";
  server.stderr?.on("data", (chunk) => (stderr += chunk));
  server.stdin?.on("error", () => {}).write("x".repeat(17 * 1024 * 1024));
  await once(server, "close");
  expect(stderr).toMatch(/exceeded maximum size/);
});
