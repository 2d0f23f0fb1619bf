import { chmodSync } from "node:fs";
import { openProject } from "@squad/project";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { tempProject } from "#testing";
import { configuredProgramWorker } from "../src/programs/worker.ts";

const SERVER = { mcpServers: { specs: { command: "/opt/bin/squad", args: ["mcp"] } } };

afterEach(() => vi.unstubAllEnvs());

/** A project with two agents, a new home folder, and these scripts as the programs on PATH. */
async function setUp(config: object, programs: Record<string, string>) {
  const files = tempProject({
    ".squad/squad.config.json": JSON.stringify(config),
    ".squad/agents/ada/charter.md": "# Ada\n",
    ".squad/agents/bo/charter.md": "# Bo\n",
  });
  const home = tempProject({}, { git: false });
  for (const [name, script] of Object.entries(programs)) {
    home.write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(home.path(`bin/${name}`), 0o755);
  }
  vi.stubEnv("PATH", `${home.path("bin")}:/usr/bin:/bin`);
  vi.stubEnv("HOME", home.root);
  for (const name of [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "GEMINI_CLI_TRUST_WORKSPACE",
  ])
    vi.stubEnv(name, "");
  const project = await openProject(files.root);
  onTestFinished(() => project.close());
  return { files, home, project, worker: (choice) => configuredProgramWorker({ project: () => project }, choice) };
}

test("an agent's own program wins over the one chosen, and that over the team's", async () => {
  const config = { team: { program: "claude" }, agents: { Bo: { program: "codex" } } };
  const { worker } = await setUp(config, { gemini: "" });
  expect(["ada", "bo"].map((await worker({})).programOf)).toEqual(["claude", "codex"]);
  expect(["ada", "bo"].map((await worker({ program: "gemini" })).programOf)).toEqual(["gemini", "codex"]);
  await expect(worker({ program: "cursor" })).rejects.toMatchObject({ code: "unknown-program" });
});

test("a program gets an agent's own model, but not the runtime's default", async () => {
  const config = { defaultModel: "local", agents: { bo: { model: "${BO_MODEL}", programArgs: ["--x"] } } };
  const { files, worker } = await setUp(config, { codex: 'echo "$@"' });
  vi.stubEnv("BO_MODEL", "large");
  expect(await worker({})).toBeNull();
  const codex = await worker({ program: "codex" });
  const assignment = { folder: files.root, prompt: "", signal: new AbortController().signal, onOutput() {} };
  expect((await codex.work({ ...assignment, agent: "ada" })).answer).not.toContain("--model");
  expect((await codex.work({ ...assignment, agent: "bo" })).answer).toContain("--model=large --x");
});

test("a program that is missing or broken is a problem only if the team needs it", async () => {
  const config = { team: { program: "claude" }, agents: { bo: { program: "codex" } } };
  const broken = "echo 'Error: no binary' >&2; exit 1";
  const { project } = await setUp(config, { claude: broken, gemini: broken, copilot: "echo Copilot CLI 1.0.7." });
  const { problems, notes, programs } = await project.diagnose();
  expect(problems.map(({ key, message }) => [key, message])).toEqual([
    ["agents.bo.program", "codex is not on your PATH."],
    ["", "Claude Code does not start. It exited with status 1: Error: no binary"],
  ]);
  expect(notes.at(-1).message).toContain("Gemini CLI does not start");
  expect(programs[1]).toMatchObject({ name: "copilot", version: "1.0.7", hook: "not-installed", mcp: "not-installed" });
});

const CODEX_TRUST = '[projects."ROOT"]\ntrust_level = "trusted"\n';
const CODEX_REVIEW = '[hooks.state."ROOT/.codex/hooks.json:session_start:0:0"]\ntrusted_hash = "sha256:1"\n';
const claudeProject = (more = {}) => JSON.stringify({ projects: { ROOT: { hasTrustDialogAccepted: true, ...more } } });

test.each([
  ["claude", ".claude.json", "{ broken", "untrusted untrusted"],
  ["claude", ".claude.json", claudeProject(), "ready untrusted"],
  ["claude", ".claude.json", claudeProject({ enabledMcpjsonServers: ["specs"] }), "ready ready"],
  ["codex", ".codex/config.toml", CODEX_REVIEW, "untrusted untrusted"],
  ["codex", ".codex/config.toml", CODEX_TRUST, "untrusted ready"],
  ["codex", ".codex/config.toml", `\ufeff${CODEX_TRUST}${CODEX_REVIEW}`.replaceAll("\n", "\r\n"), "ready ready"],
  ["copilot", ".copilot/config.json", '{ "trustedFolders": ["ROOT-2"] }', "untrusted untrusted"],
  ["copilot", ".copilot/config.json", '// Managed\n{ "trustedFolders": ["ROOT/.."] }', "ready ready"],
  ["copilot", ".copilot/mcp-config.json", JSON.stringify(SERVER), "untrusted ready"],
  ["gemini", ".gemini/trustedFolders.json", '{ "ROOT/x": "TRUST_PARENT" }', "ready ready"],
  ["gemini", ".gemini/trustedFolders.json", '{ "/": "TRUST_FOLDER", "ROOT": "DO_NOT_TRUST" }', "untrusted untrusted"],
])("%s, with %s as %j, has the hook and the server %s", async (name, file, text, states) => {
  const { files, home, project } = await setUp({}, { [name]: "echo 1.0" });
  files.writeAll({
    ".mcp.json": JSON.stringify(SERVER),
    ".gemini/settings.json": JSON.stringify(SERVER),
    ".codex/config.toml": '[mcp_servers.squad]\ncommand = "squad"\n',
  });
  for (const { changes } of (await project.planHookInstall([name])).items)
    for (const { path, content } of changes) files.write(path, content);
  home.write(file, text.replaceAll("ROOT", project.root));
  const { programs, notes } = await project.diagnose();
  expect(`${programs[0].hook} ${programs[0].mcp}`).toBe(states);
  const steps = notes.filter(({ fix }) => fix.startsWith(`Start ${name} in this project`));
  expect(steps).toHaveLength(states.split("untrusted").length - 1);
});
