import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import manifest from "../package.json" with { type: "json" };

const PROGRAM = fileURLToPath(new URL("../dist/index.js", import.meta.url));

function create(project, args, env = {}) {
  const options = { cwd: project.root, env: project.environment(env), encoding: "utf8" };
  return spawnSync(process.execPath, [PROGRAM, ...args], options);
}

/** A PATH of one folder, with `node` and a `squad` that prints this version. */
function pathWithSquad(project, folder, version) {
  project.write(`${folder}/squad`, `#!/bin/sh\necho ${version}\n`);
  chmodSync(project.path(`${folder}/squad`), 0o755);
  symlinkSync(process.execPath, project.path(`${folder}/node`));
  return { PATH: project.path(folder) };
}

test("it and squad init make the same team from the same flags", () => {
  const flags = ["--yes", "--team", "standard", "--agents", "ada, security", "--workflows", "--format", "ts"];
  const [one, other] = [1, 2].map(() => tempProject({ ".gitlab-ci.yml": "", "specs/a.md": "" }));
  const result = JSON.parse(create(one, [...flags, "--json"]).stdout);
  expect(result.agents).toEqual(["lead", "developer", "reviewer", "tester", "scribe", "ada", "security"]);
  expect(result.files.map((file) => file.path).filter((path) => /\.(yml|ts)$/.test(path))).toEqual([
    ".squad/squad.config.ts",
    ".github/workflows/squad-hygiene.yml",
  ]);
  expect(other.json(["init", ...flags], { cwd: "specs" })).toEqual(result);
  expect(other.snapshot()).toEqual(one.snapshot());
});

test.each([
  [[], "--yes"],
  [["--yes", "--team", "custom"], "--agents"],
  [["--yes", "--team", "huge"], "starter, standard, custom"],
  [["new", "--yes", "--agents", "../x"], "cannot be a name"],
  [["file", "--yes"], "not a folder"],
])("%j is refused, and leaves nothing", (args, said) => {
  const project = tempProject({ file: "" }, { git: false });
  const { status, stdout } = create(project, [...args, "--json"]);
  expect([status, JSON.parse(stdout).error.message]).toEqual([2, expect.stringContaining(said)]);
  expect(project.has("new") || project.has(".squad")).toBe(false);
});

test.each([
  [manifest.version, "Next:\n  squad status"],
  ["99.0.0", "is another tool or version"],
])("with a squad on the PATH at %s, it says %j", (version, said) => {
  const project = tempProject({}, { git: false });
  expect(create(project, ["--yes"], pathWithSquad(project, "bin", version)).stdout).toContain(said);
});

test.each([
  [[], "codex"],
  [["--with", "gemini"], "gemini"],
  [["--with", "none"], undefined],
])("with Codex and Gemini CLI installed, --yes %j sets the program to %s", (flags, program) => {
  const project = tempProject({ "bin/codex": "", "bin/gemini": "" }, { git: false });
  for (const name of ["codex", "gemini"]) chmodSync(project.path(`bin/${name}`), 0o755);
  const { stdout } = create(project, ["--yes", ...flags], pathWithSquad(project, "bin", manifest.version));
  expect(JSON.parse(project.read(".squad/squad.config.json")).team?.program).toBe(program);
  expect(stdout).toMatch(program ? /Next:\n {2}squad team draft .*\n {2}squad team run / : /Next:\n {2}squad status/);
});

test("a program that is not installed, or that a config which exists cannot take, gets a warning", () => {
  const project = tempProject({}, { git: false });
  const env = pathWithSquad(project, "bin", manifest.version);
  expect(create(project, ["--yes", "--with", "claude"], env).stderr).toContain("@anthropic-ai/claude-code");
  expect(create(project, ["--with", "codex"], env).stderr).toContain("set team.program");
  expect(JSON.parse(project.read(".squad/squad.config.json")).team.program).toBe("claude");
});

test("where squad is there only for npx, the commands that it ends with work when pasted", () => {
  const project = tempProject({}, { git: false });
  const env = pathWithSquad(project, "node_modules/.bin", manifest.version);
  const { stdout } = create(project, ["it's new", "--yes"], env);
  expect(stdout).toContain("is not installed");
  const lines = stdout.split("Until then:\n")[1].split("\n").slice(0, 2).join("\n");
  expect(execFileSync("/bin/sh", ["-ec", lines], { cwd: project.root, env, encoding: "utf8" })).toContain("reviewer");
});

test.each([1, 2, 4, 8])("killed as it writes file %i, a second run gives the whole team", (fatal) => {
  const [whole, killed] = [1, 2].map(() => tempProject({}, { git: false }));
  const killer = `const fs = require("node:fs"), write = fs.writeFileSync;
    let files = 0;
    fs.writeFileSync = (path, content, options) => {
      if (content.length === 0 || ++files < ${fatal}) return write(path, content, options);
      write(path, "", options);
      process.kill(process.pid, "SIGKILL");
    };`;
  for (const project of [whole, killed]) project.write("killer.cjs", killer);
  create(whole, ["--yes"]);
  expect(create(killed, ["--yes"], { NODE_OPTIONS: "--require ./killer.cjs" }).signal).toBe("SIGKILL");
  create(killed, ["--yes"]);
  expect(killed.snapshot()).toEqual(whole.snapshot());
});

test("in a folder of a project that has a team, it says how to give the folder its own", () => {
  const project = tempProject({ "api/index.js": "" });
  create(project, ["--yes"]);
  expect(project.run(["init", "--yes"], { cwd: "api" }).stdout).toContain('add "."');
  project.run(["init", "--yes", "."], { cwd: "api" });
  expect(project.has("api/.squad/squad.config.json")).toBe(true);
});
