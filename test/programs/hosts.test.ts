import { execFile, spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { CLI } from "../../scripts/support/checkout.mjs";
import { inTurn, startModel } from "./scripted-model.mjs";
import { pointAt } from "./settings.mjs";

/** What the manual says about each host: how to register the server, to trust the project, and to call it headless. */
const HOSTS = {
  claude: {
    register: "mcp add --scope project squad -- squad mcp",
    trust: (home, root) =>
      home.write(
        ".claude.json",
        JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ["squad"] } } }),
      ),
    headless: "-p --allowedTools mcp__squad",
  },
  codex: {
    register: "mcp add squad -- squad mcp",
    async trust(home, root, env) {
      const add = (text) => home.write(".codex/config.toml", home.read(".codex/config.toml") + text);
      add(`\n[projects."${root}"]\ntrust_level = "trusted"\n`);
      const { key, currentHash } = await codexHook(root, env);
      add(`[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    },
    headless: "exec -",
  },
  copilot: {
    register: "mcp add squad -- squad mcp",
    trust: (home, root) => home.write(".copilot/config.json", JSON.stringify({ trustedFolders: [root] })),
    headless: "--allow-tool=squad",
  },
  gemini: {
    register: "mcp add squad squad mcp",
    trust: (home, root) => home.write(".gemini/trustedFolders.json", JSON.stringify({ [root]: "TRUST_FOLDER" })),
    headless: "--allowed-mcp-server-names squad",
  },
};

/** What /hooks would show for review. */
async function codexHook(cwd: string, env: NodeJS.ProcessEnv) {
  const server = spawn("codex", ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
    if (id !== 2) continue;
    server.stdin.end();
    return result.data[0].hooks[0];
  }
}

test.each(Object.keys(HOSTS))("%s runs the hook and the MCP server once doctor says that it will", async (name) => {
  const host = HOSTS[name];
  const project = tempProject({ "docs/plans/.cpm-progress-old.md": "# Progress\n\n**Skill**: pickling\n" });
  const home = tempProject({ "bin/squad": `#!/bin/sh\nexec node '${CLI}' "$@"\n` }, { git: false });
  chmodSync(home.path("bin/squad"), 0o755);
  const model = await startModel(inTurn({ mcp: "claim_task", input: { agent: "ada", id: "" } }, { say: "Done." }));
  onTestFinished(() => model.close());
  const settings = pointAt(model.url, home.root);
  const env = { ...settings, PATH: [join(home.root, "bin"), dirname(process.execPath), settings.PATH].join(delimiter) };
  const run = (args: string, input = "") => {
    const running = promisify(execFile)(name, args.split(" "), { cwd: project.root, env });
    running.child.stdin.end(input);
    return running;
  };
  const diagnosed = () => project.json(["doctor"], { env }).programs.find((program) => program.name === name);
  project.run(["init", "--yes"]);
  project.run(["hook", "install", "--host", name, "--apply"]);
  project.run(["task", "add", "Mend the form", "--id", "one"]);
  expect(diagnosed()).toMatchObject({ version: expect.stringMatching(/^\d/), hook: "untrusted", mcp: "not-installed" });

  await host.trust(home, project.root, env);
  await run(host.register);
  expect(diagnosed()).toMatchObject({ hook: "ready", mcp: "ready" });
  await run(host.headless, "Take a task.");
  expect(JSON.stringify(model.requests[0].body)).toContain(".cpm-progress-old.md");
  expect(model.requests.at(-1).results.join()).toContain("Mend the form");
});
