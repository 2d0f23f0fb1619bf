import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { syncBuiltinESMExports } from "node:module";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openDecisionLog, readEvents, readUsage, startTeam, startWorker } from "../src/index.ts";
import { call, KEY, ownTeam, pause, sharedTeam, shell } from "./support.ts";

const SERVER = { command: process.execPath, args: [fileURLToPath(new URL("mcp-server.mjs", import.meta.url))] };
const delegations = (...agents) => ({ tools: agents.map((agent) => ["delegate", { agent, task: `TASK-${agent}` }]) });

describe("a team", () => {
  const activity = [];
  const t = sharedTeam({
    config: {
      agents: {
        dev: { model: "dev", mcpServers: [] },
        rev: { model: "rev", mcpServers: [], skills: [] },
        ops: { model: "ops", tools: ["demo", "broken"] },
        clerk: { model: "clerk", tools: ["demo-echo"] },
      },
      coordinator: { maxParallel: 2 },
      routing: { patterns: [{ match: "implement", agent: "dev" }] },
      mcpServers: {
        demo: { ...SERVER, env: { SENDER: "${SENDER}" }, workingDirectory: "tools" },
        broken: { command: process.execPath, args: ["-e", "0"] },
      },
    },
    files: {
      "AGENTS.md": "PROJECT-RULES",
      "tools/.keep": "",
      ".squad/team.md": "TEAM-PROSE",
      ".squad/agents/dev/history.md": "OLD-HISTORY\n",
      ".squad/skills/deploy/SKILL.md": "# Deploy\nHow to ship.\n\nSKILL-STEPS\n",
      ".squad/decisions/active.md": "# Decisions\n\n### Old\nDECIDED-EARLIER\n",
    },
    env: { SENDER: "ada@example.org" },
    options: { onActivity: (...change) => activity.push(change.join(" ")) },
  });

  test("sends a routed request straight to its agent, with all that it should know", async () => {
    expect(await t.ask("Please implement it")).toMatchObject({
      agent: "dev",
      status: "completed",
      text: "dev is done",
    });
    expect(t.model.requests.map(({ model, headers }) => [model, headers.authorization])).toEqual([
      ["dev", `Bearer ${KEY}`],
    ]);
    for (const part of ["CHARTER-dev", "OLD-HISTORY", "PROJECT-RULES", "DECIDED-EARLIER", t.project.root])
      expect(t.model.seenBy("dev")).toContain(part);
    expect(activity).toEqual(["dev working", "dev idle"]);
    const state = t.project.path(".squad/.state");
    expect(readUsage(state)).toMatchObject([
      { agent: "dev", model: "dev", calls: 1, inputTokens: 100, outputTokens: 10 },
    ]);
    expect(readEvents(state).map(({ type }) => type)).toEqual(["ready", "spawn", "usage", "message", "done"]);
  });

  test("refuses an empty request and an unknown name before any model is called", async () => {
    await expect(t.ask("@dev")).rejects.toMatchObject({ code: "bad-request" });
    await expect(t.ask("@deb implement it")).rejects.toThrow('no agent "deb". The team has: clerk, dev, ops, rev');
    await expect(startTeam({ ...t.common, agent: "deb" })).rejects.toMatchObject({ code: "unknown-agent" });
    expect(t.model.requests).toHaveLength(1);
  });

  test("spawns an agent without reading any of Squad's files", async () => {
    const reads = [];
    const watch = () => {
      for (const [holder, name] of [
        [fs, "readFileSync"],
        [fs, "readdirSync"],
        [fs, "readFile"],
        [fs.promises, "readFile"],
        [fs.promises, "readdir"],
      ]) {
        const real = holder[name];
        vi.spyOn(holder, name).mockImplementation((path, ...rest) => {
          reads.push(String(path));
          return real(path, ...rest);
        });
      }
      syncBuiltinESMExports();
      return delegations("rev");
    };
    let duringSpawn: string[];
    const note = () => {
      duringSpawn = [...reads];
      return { text: "here" };
    };
    await t.ask("Have a look", { boss: [watch], rev: [note] });
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    expect(t.of("spawn").map(({ agent }) => agent)).toEqual(["coordinator", "rev"]);
    const isLock = (path) => path.startsWith(t.project.path(".squad/.state/locks"));
    expect(duringSpawn.filter((path) => path.startsWith(t.project.root) && !isLock(path))).toEqual([]);
    expect(reads).toContain(t.project.path(".squad/decisions/active.md"));
    expect(t.model.seenBy("boss")).toContain("TEAM-PROSE");
  });

  test("runs delegations in parallel up to maxParallel, and an agent's own in turn", async () => {
    activity.length = 0;
    const turns = [delegations("dev", "dev", "rev", "clerk", "nobody")];
    await t.ask("Have a look", async ({ model }) => {
      if (model === "boss") return turns.shift() ?? { text: "done" };
      while (activity.length < 2) await pause(10);
      return { text: `${model} answers ${t.model.requests.length}` };
    });
    let working = 0;
    expect(Math.max(...activity.map((change) => (working += change.endsWith("working") ? 1 : -1)))).toBe(2);
    expect(activity.filter((change) => change.startsWith("dev"))).toEqual([
      "dev working",
      "dev idle",
      "dev working",
      "dev idle",
    ]);
    const results = t.results("boss", 5);
    expect(results.map((text) => /^\w+ answers|no agent "nobody"/.exec(text)?.[0]).sort()).toEqual([
      "clerk answers",
      "dev answers",
      "dev answers",
      'no agent "nobody"',
      "rev answers",
    ]);
    expect(new Set(results).size).toBe(5);
  });

  test("gives each of two overlapping requests its own answer", async () => {
    const first = t.ask("@dev one", { dev: [{ text: "first" }, { text: "second" }] });
    expect((await Promise.all([first, t.team.ask("@dev two")])).map(({ text }) => text)).toEqual(["first", "second"]);
  });

  test("lands decisions made at once exactly once, and tells the others on their next turn", async () => {
    const decide = (name) => ({
      tools: [1, 2, 2].map((n) => ["record_decision", { title: `${name} ${n}`, body: `BY-${name}-${n}` }]),
    });
    await t.ask("Decide", { boss: [delegations("dev", "rev")], dev: [decide("dev")], rev: [decide("rev")] });
    expect(
      t.project
        .read(".squad/decisions/active.md")
        .match(/BY-\w+-\d/g)
        .sort(),
    ).toEqual(["BY-dev-1", "BY-dev-2", "BY-rev-1", "BY-rev-2"]);
    await openDecisionLog({ root: t.project.root, stateFolder: t.project.path(".squad/.state") }).add({
      title: "FROM-ELSEWHERE",
      author: "user",
    });
    t.project.write(".squad/decisions/inbox/note.md", "FROM-THE-INBOX");
    await t.ask("@dev go on");
    const prompt = () => JSON.stringify(t.model.lastTo("dev").messages.at(-1));
    expect(
      prompt()
        .match(/BY-\w+-\d|FROM-[A-Z-]+/g)
        .sort(),
    ).toEqual(["BY-rev-1", "BY-rev-2", "FROM-ELSEWHERE", "FROM-THE-INBOX"]);
    await t.ask("@dev go on");
    expect(prompt()).not.toContain("FROM-");
  });

  test("offers a skill by its description, and gives its text on request", async () => {
    expect(t.model.seenBy("dev")).toContain("deploy: How to ship.");
    expect(t.model.seenBy("dev")).not.toContain("SKILL-STEPS");
    await t.ask("@dev ship", { dev: [call("skill", { skill: "deploy" })] });
    expect(t.results("dev")[0]).toContain("SKILL-STEPS");
    expect(t.model.toolsOf("rev")).not.toContain("skill");
  });

  test("gives each agent its MCP tools, masks their results, and names a server that did not start", async () => {
    await t.ask("@ops call", { ops: [call("demo-echo", { text: "hello" })] });
    expect(t.results("ops")[0]).toContain(`hello from [squad-masked:email] in ${t.project.path("tools")}`);
    expect(t.of("warning")).toMatchObject([
      { agent: "ops", message: expect.stringContaining("MCP server broken did not start") },
    ]);
    await t.ask("@clerk look");
    const offered = (name) =>
      t.model
        .toolsOf(name)
        .filter((tool) => tool.startsWith("demo"))
        .sort();
    expect(["ops", "clerk", "dev"].map(offered)).toEqual([["demo-echo", "demo-fail"], ["demo-echo"], []]);
  });

  test("stops a turn sooner than pass on a server's error that cannot be masked", async () => {
    await t.ask("@ops call", { ops: [call("demo-fail", { text: "oops" })] });
    expect(t.of("error")).toMatchObject([
      { code: "unmasked-error", message: expect.stringContaining("oops from [squad-masked:email]") },
    ]);
    expect(await t.ask("@ops go on")).toMatchObject({ status: "completed" });
    expect(t.of("spawn")).toEqual([]);
    expect(JSON.stringify(t.model.requests)).not.toContain("ada@example.org");
  });

  test("refuses a command when there is no one to ask", async () => {
    await t.ask("@dev run", { dev: [shell("touch ran.txt")] });
    expect([t.project.has("ran.txt"), t.results("dev")[0]]).toEqual([false, expect.stringContaining("--allow-shell")]);
  });

  test("does not let a second process into a live conversation", async () => {
    const second = await startTeam({ ...t.common, resume: true });
    onTestFinished(() => second.close());
    expect(await second.ask("@dev too")).toMatchObject({ status: "failed" });
    expect(t.of("error")[0].message).toContain("Another squad start");
  });

  test("makes no model call on closing unless persistMemory is set", async () => {
    const calls = t.model.requests.length;
    await t.team.close();
    expect(t.model.requests).toHaveLength(calls);
    expect(t.project.read(".squad/.state/agents/dev/memory.md")).toBe("OLD-HISTORY\n");
  });
});

test("memory, lockouts, the charter and the tool limits outlast a restart", async () => {
  const t = await ownTeam({
    config: { sessions: { persistMemory: true }, agents: { dev: { model: "dev", tools: ["create", "edit"] } } },
  });
  await t.ask("@dev FIRST-REQUEST", { dev: [call("create", { path: "a.txt", file_text: "one" })] });
  await t.ask("@rev judge", {
    rev: [
      call("review", { files: ["a.txt"], verdict: "reject", reason: "no" }),
      { text: "rejected" },
      { text: "Nothing." },
    ],
    dev: [call("create", { path: "while-closing.txt", file_text: "x" }), { text: "SUMMED-UP" }],
  });
  expect(t.project.has(".squad/.state/agents/dev/memory.md")).toBe(false);
  await t.restart({ resume: true, agent: "DEV" });
  expect(t.project.read(".squad/.state/agents/dev/memory.md")).toMatch(/^- \d{4}-\d\d-\d\d: SUMMED-UP\n$/);
  expect([t.project.has(".squad/.state/agents/rev/memory.md"), t.project.has("while-closing.txt")]).toEqual([
    false,
    false,
  ]);

  await t.ask("go on", { dev: [call("edit", { path: "a.txt", old_str: "one", new_str: "two" })] });
  expect(t.of("spawn")).toMatchObject([{ agent: "dev", resumed: true }]);
  expect(t.model.lastTo("dev").messages[0].content).toMatch(/CHARTER-dev[\s\S]*SUMMED-UP/);
  expect(t.model.seenBy("dev")).toContain("FIRST-REQUEST");
  expect(t.model.toolsOf("dev").sort()).toEqual(["create", "edit", "record_decision", "remember", "review"]);
  expect(t.project.read("a.txt")).toBe("one");

  t.project.remove(
    ".squad/.state/runtime/session-state/" +
      JSON.parse(t.project.read(".squad/.state/sessions.json")).sessions.find(({ agent }) => agent === "rev").id,
  );
  expect(await t.ask("@rev go on")).toMatchObject({ status: "completed" });
  expect(t.of("warning")[0].message).toContain("earlier conversation is gone");
});

test("an MCP server over HTTP gets its headers, and a call that it never answers times out", async () => {
  const keys = new Set();
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    keys.add(request.headers.authorization);
    const { id, method, params } = JSON.parse((await request.toArray()).join(""));
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "far", version: "1" },
      },
      "tools/list": { tools: [{ name: "wait", description: "waits", inputSchema: { type: "object" } }] },
    }[method];
    if (method === "tools/call") return;
    if (id === undefined) return void response.writeHead(202).end();
    const reply = result ? { result } : { error: { code: -32601, message: method } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const far = {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    headers: { authorization: "Bearer ${FAR}" },
    timeout: 2000,
  };
  const t = await ownTeam({ config: { mcpServers: { far } }, env: { FAR: "far-away-key" } });
  await t.ask("@dev call", { dev: [call("far-wait", {}), { text: "It is far-away-key" }] });
  expect([...keys]).toEqual(["Bearer far-away-key"]);
  expect(t.results("dev")[0]).toMatch(/timed? ?out/i);
  expect(t.of("message")[0].text).toBe("It is [squad-masked:secret]");
});

test("each hook can be turned off, and the shell denied", async () => {
  const hooks = { reviewerLockouts: false, decisionCapture: false, piiScrubbing: false };
  const t = await ownTeam({
    config: { hooks, permissions: { shell: "deny" } },
    files: { "people.txt": `ada@example.org ${KEY}` },
    options: { allowShell: true },
  });
  await t.ask("@dev go", {
    dev: [
      call("create", { path: "a.txt", file_text: "one" }),
      call("review", { files: ["a.txt"], verdict: "reject", reason: "no" }),
      call("edit", { path: "a.txt", old_str: "one", new_str: "two" }),
      call("record_decision", { title: "Wait", body: "for a merge" }),
      call("view", { path: "people.txt" }),
    ],
  });
  expect(t.project.read("a.txt")).toBe("two");
  expect(t.results("dev")[0]).toContain("ada@example.org [squad-masked:secret]");
  expect(t.model.toolsOf("dev")).not.toContain("bash");
  const log = openDecisionLog({ root: t.project.root, stateFolder: t.project.path(".squad/.state") });
  expect(log.list()).toEqual([]);
  await log.mergeInbox();
  expect(log.list()).toMatchObject([{ title: "Wait", body: "for a merge", author: "dev" }]);
});

test.each([
  [{ compactionThreshold: 0.3 }, true],
  [{ compactionThreshold: 0.9 }, false],
  [{ compactionThreshold: 0.3, infinite: false }, false],
])("with sessions %j, a half-full context is compacted: %s", async (sessions, compacted) => {
  const t = await ownTeam({ config: { sessions, provider: { maxPromptTokens: 20_000 } } });
  const long = Array.from({ length: 1200 }, (_, n) => `word${n}`).join(" ");
  for (const _ of [1, 2, 3, 4]) await t.ask(`@dev ${long}`, () => ({ text: "noted", promptTokens: 0 }));
  expect(t.model.requests.length > 4).toBe(compacted);
  expect(t.model.seenBy("dev")).toContain("CHARTER-dev");
});

test.each([
  [{ type: "anthropic" }, "/v1/messages", "x-api-key"],
  [{ type: "azure" }, "/openai/v1/chat/completions", "api-key"],
  [
    { type: "azure", azure: { apiVersion: "2025-01-01" } },
    "/openai/deployments/boss/chat/completions?api-version=2025-01-01",
    "api-key",
  ],
])("the provider %j takes a whole request at %s", async (provider, url, header) => {
  const t = await ownTeam({
    config: { provider: { ...provider, baseUrl: "${MODEL_ORIGIN}", headers: { "x-team": "blue" } } },
    files: { "team.txt": "Ask ada@example.org" },
    env: { MODEL_KEY: `${KEY}\r\n` },
  });
  const answer = await t.ask("go", {
    boss: [call("delegate", { agent: "dev", task: "write" }), { text: ["All ", "done."] }],
    dev: [
      call("view", { path: "team.txt" }),
      call("create", { path: "a.txt", file_text: "a" }),
      call("record_decision", { title: "Use UTC", body: "always" }),
    ],
  });
  expect(answer).toMatchObject({ status: "completed", text: "All done.", files: ["a.txt"] });
  expect(t.model.requests[0]).toMatchObject({ url, headers: { [header]: KEY, "x-team": "blue" } });
  expect(JSON.stringify(t.model.lastTo("dev"))).toContain("CHARTER-dev");
  expect(t.model.seenBy("dev")).toContain("Ask [squad-masked:email]");
  expect(t.model.seenBy("boss")).toContain("dev is done");
  expect(t.of("decision")).toMatchObject([{ agent: "dev", title: "Use UTC" }]);
  expect(t.of("delta").at(-1)).toMatchObject({ agent: "coordinator", text: "done." });
  expect(t.of("usage")[0]).toMatchObject({ model: "boss", inputTokens: 100, outputTokens: 10 });
});

test("a deployment is called by its own name, with the parameters of the model behind it", async () => {
  const provider = { type: "azure", baseUrl: "${MODEL_ORIGIN}", modelId: "gpt-5", bearerToken: "${TOKEN}" };
  const t = await ownTeam({ config: { provider }, env: { TOKEN: "a-bearer-token\r\n" } });
  await t.ask("@dev go", { dev: [{ status: 400, text: "Unsupported parameter: 'top_p' for a-bearer-token" }] });
  expect(t.model.requests[0]).toMatchObject({ model: "dev", headers: { authorization: "Bearer a-bearer-token" } });
  expect(t.model.requests[0]).not.toHaveProperty("top_p");
  expect(t.of("error")[0].message).toMatch(/for \[squad-masked:secret\].*provider\.modelId/);
});

test("wireModel renames the model that modelId names, and no other", async () => {
  const named = { modelId: "dev", wireModel: "tuned", maxOutputTokens: 777 };
  const t = await ownTeam({ config: { provider: { type: "anthropic", baseUrl: "${MODEL_ORIGIN}", ...named } } });
  await t.ask("@dev go");
  await t.ask("@rev go");
  expect(t.model.requests).toMatchObject([{ model: "tuned" }, { model: "rev" }]);
});

test("the Responses API is called with the key, and no credential of a server shows in its failure", async () => {
  const t = await ownTeam({
    config: {
      provider: { wireApi: "responses" },
      mcpServers: {
        web: { type: "http", url: "${MODEL_ORIGIN}/mcp?as=${WEB_TOKEN}" },
        local: { command: "sh", args: ["-c", "echo refused $0 >&2", "${LOCAL_KEY}"] },
      },
    },
    env: { WEB_TOKEN: "hidden-one", LOCAL_KEY: "hidden-two" },
  });
  await t.ask("@dev go", ({ url }) => ({ status: 400, text: `${url} for hidden-two` }));
  expect(t.model.lastTo("dev")).toMatchObject({ url: "/v1/responses", headers: { authorization: `Bearer ${KEY}` } });
  expect(JSON.stringify(t.of("warning"))).toContain("/mcp?as=[squad-masked:secret]");
  expect(JSON.stringify(t.events) + t.project.read(".squad/.state/orchestration.log")).not.toContain("hidden-");
});

test("a worker keeps each agent in its own folder, with its decisions there and its memory in the project", async () => {
  const [one, two] = ["one", "two"].map((name) => `.squad/.state/worktrees/${name}`);
  const t = await ownTeam({ files: { [`${one}/.git`]: "", [`${two}/.git`]: "" } });
  const worker = await startWorker({ ...t.common, allowShell: true });
  onTestFinished(() => worker.close());
  const steps = {
    dev: [
      call("create", { path: "a.txt", file_text: "a" }),
      call("create", { path: "../two/stray.txt", file_text: "a" }),
      call("record_decision", { title: "Use UTC", body: "always" }),
      call("remember", { text: "LEARNED" }),
      shell("echo $PPID > runtime.pid"),
      { text: "finished" },
    ],
    boss: [shell("echo $PPID > runtime.pid"), { status: 400 }],
  };
  t.model.reply = ({ model }) => steps[model].shift();
  let output = "";
  const assignment = { prompt: "work", signal: new AbortController().signal };
  const results = await Promise.all([
    worker.work({ ...assignment, agent: "dev", folder: t.project.path(one), onOutput: (text) => (output += text) }),
    worker.work({ ...assignment, agent: "unchartered", folder: t.project.path(two), onOutput: () => {} }),
  ]);
  expect(results).toMatchObject([
    { ok: true, answer: "finished", usage: { inputTokens: 600, outputTokens: 60, costUsd: null } },
    { ok: false, message: expect.stringContaining("HTTP 400") },
  ]);
  expect(output).toMatch(/^create a\.txt\n[\s\S]*finished\n$/);
  expect(
    [`${one}/a.txt`, `${two}/stray.txt`, `${one}/.squad/decisions/active.md`, ".squad/decisions"].map((path) =>
      t.project.has(path),
    ),
  ).toEqual([true, false, false, false]);
  expect(fs.readdirSync(t.project.path(`${one}/.squad/decisions/inbox`))).toHaveLength(1);
  expect(t.project.read(".squad/.state/agents/dev/memory.md")).toContain("LEARNED");
  expect(t.project.read(`${one}/runtime.pid`)).toBe(t.project.read(`${two}/runtime.pid`));
});
