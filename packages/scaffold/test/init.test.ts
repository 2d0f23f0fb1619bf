import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadTeam, routeRequest } from "@squad/config";
import { initProject, inspectProject, listTemplates } from "@squad/scaffold";
import { describe, expect, test } from "vitest";
import { tempProject } from "#testing";
import { USUAL_ROOTS } from "../../formats/src/conventions/index.ts";
import { applyAdditions } from "../src/setup/additions.ts";
import { SPEC_FOLDERS } from "../src/setup/inspect-project.ts";

const MANIFEST = '{ "name": "shop", "scripts": { "test": "vitest" } }';
const changed = (result) => result.files.filter((file) => file.status !== "kept").map((file) => file.path);

test("the starter team is eight files in git, loads, and is not changed by a second run", async () => {
  const project = tempProject({
    "package.json": MANIFEST,
    "package-lock.json": "{}",
    ".gitignore": "dist",
    "specs/a.md": "",
  });
  project.commit();
  expect((await initProject(project.root)).warnings).toEqual([]);
  expect(project.has(".squad/.cache/squad-env.d.ts")).toBe(true);
  expect(project.read(".gitignore")).toMatch(/^dist\n/);
  expect(project.read(".github/agents/squad.agent.md").length).toBeLessThan(3000);
  expect(project.git("check-attr", "merge", ".squad/decisions/active.md")).toContain("union");

  const team = await loadTeam(project.root);
  expect(team).toMatchObject({
    name: "shop",
    team: { install: "npm ci", verify: "npm test" },
    specs: { roots: ["specs"] },
  });
  expect(team.agents.map(({ name, role }) => `${name}: ${role}`)).toEqual([
    "developer: Developer",
    "lead: Technical lead",
    "reviewer: Code reviewer",
  ]);
  expect(project.git("status", "--porcelain", "-uall").trim().split("\n")).toHaveLength(8);

  const once = project.snapshot();
  expect(changed(await initProject(project.root))).toEqual([]);
  expect(project.snapshot()).toEqual(once);
});

test("every built-in role gets routes that reach it", async () => {
  const project = tempProject();
  await initProject(project.root, { agents: listTemplates("agent").map(({ name }) => name) });
  expect(project.has(".squad/squad.config.json")).toBe(true);
  const team = await loadTeam(project.root);
  const requests = ["Review my branch", "The login test is flaky", "Are we hit by CVE-2026-1?", "Add a review form"];
  expect(requests.map((text) => routeRequest(team, text).agent)).toEqual(["reviewer", "tester", "security", null]);
});

test("it keeps what is there, and adds only what is missing", async () => {
  const mine = {
    ".squad/squad.config.json": "{}",
    ".squad/agents/Lead/charter.md": "Mine",
    ".github/agents/squad.agent.md": "",
  };
  const project = tempProject({ ...mine, "package.json": MANIFEST });
  expect(changed(await initProject(project.root))).toEqual([
    ".squad/decisions/active.md",
    ".gitignore",
    ".gitattributes",
  ]);
  const more = await initProject(project.root, { agents: ["lead", "qa", "QA"], format: "ts" });
  expect(changed(more)).toEqual([".squad/agents/qa/charter.md"]);
  expect(more.warnings).toEqual([expect.stringContaining("squad.config.json is kept")]);
  for (const [path, text] of Object.entries(mine)) expect(project.read(path)).toBe(text);
});

test.each(["ts", "json"])("the project's name stays text in a %s config", async (format) => {
  const name = `"); throw 1; // \${HOME}`;
  const project = tempProject({ "package.json": JSON.stringify({ name }) });
  await initProject(project.root, { format });
  expect((await loadTeam(project.root)).name).toMatch(/^"\); throw 1; \/\/ \$+\{HOME\}$/);
});

describe("a refusal changes nothing", () => {
  test.each([
    ["old-layout", { ".ai-team/team.md": "" }, {}],
    ["old-layout", { ".squad/team.md": "" }, {}],
    ["bad-name", {}, { agents: ["lead", "../x"] }],
    ["bad-name", {}, { agents: [] }],
    ["unknown-workflow", {}, { workflows: ["../../x"] }],
    ["not-a-folder", { ".github": "" }, {}],
    ["not-a-folder", { ".squad": "" }, {}],
  ])("%s, given %j and %j", async (code, files, choices) => {
    const project = tempProject(files);
    await expect(initProject(project.root, choices)).rejects.toMatchObject({ code });
    expect(Object.keys(project.snapshot())).toEqual(Object.keys(files));
  });

  test("a symlink that leads out of the project", async () => {
    const project = tempProject();
    mkdirSync(join(dirname(project.root), "elsewhere"));
    symlinkSync("../elsewhere", project.path(".github"));
    await expect(initProject(project.root)).rejects.toMatchObject({ code: "outside-project" });
    expect(project.has(".squad") || project.has(".github/agents")).toBe(false);
  });

  test("a file that appears after the plan was made", () => {
    const project = tempProject({ log: "one\n", late: "theirs" });
    const before = project.snapshot();
    const additions = [
      { path: "a/b/new", action: "create", content: "x" },
      { path: "log", action: "extend", before: Buffer.from("one\n"), content: "one\ntwo\n" },
      { path: "late", action: "create", content: "ours" },
    ];
    expect(() => applyAdditions(project.root, additions)).toThrow(/just been created.*Nothing was added/);
    expect(project.snapshot()).toEqual(before);
    expect(project.has("a")).toBe(false);
  });
});

test.each([
  [{ ".gitignore": ".squad/\n" }, "Git ignores 5 of the new files"],
  [{ ".gitignore": Buffer.from("\ufeffdist\n", "utf16le") }, ".gitignore is UTF-16"],
  [{ ".gitattributes/x": "" }, ".gitattributes is not a plain file"],
  [{ "package.json": "{" }, "package.json is not"],
])("it warns and goes on (%#)", async (files, warning) => {
  const project = tempProject(files);
  expect((await initProject(project.root)).warnings).toEqual([expect.stringContaining(warning)]);
  expect(project.has(".squad/agents/lead/charter.md")).toBe(true);
});

test.each([
  [{}, "other", null],
  [{ Makefile: "all:\ntest: all\n" }, "other", "make test"],
  [{ Makefile: "test := 1\n" }, "other", null],
  [{ "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, "node", null],
  [{ "package.json": '{"name":1,"scripts":[]}' }, "node", null],
  [{ "package.json": `\ufeff${MANIFEST}\r\n`, "pnpm-lock.yaml": "" }, "node", "pnpm test"],
  [{ "package.json": Buffer.from(`\ufeff${MANIFEST}`, "utf16le"), "bun.lock": "" }, "node", "bun run test"],
  [{ "package.json": '{"packageManager":"yarn@4.1.0","scripts":{"test":"x"}}' }, "node", "yarn test"],
  [{ "package.json": '{"devDependencies":{"prettier":"3"}}', "go.mod": "" }, "go", "go test ./..."],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "python", "uv run python -m pytest"],
  [{ "requirements.txt": "", "tests/test_a.py": "" }, "python", "python3 -m unittest discover -s tests"],
  [{ "Cargo.toml": "" }, "rust", "cargo test --workspace"],
  [{ "Shop.sln": "" }, "dotnet", "dotnet test"],
  [{ "build.gradle.kts": "", gradlew: "" }, "java", "./gradlew test"],
  [{ Gemfile: "", ".rspec": "" }, "ruby", "bundle exec rspec"],
])("detects the type and the test command (%#)", (files, type, testCommand) => {
  expect(inspectProject(tempProject(files, { git: false }).root)).toMatchObject({ type, testCommand });
});

test("ci is offered only where there is none, and no workflow below the top of a repository", () => {
  const offered = (files, folder = "") => inspectProject(tempProject(files).path(folder)).workflows;
  expect(offered({ ".github/workflows/squad-hygiene.yml": "" })).toEqual(["ci", "hygiene"]);
  expect(offered({ ".github/workflows/test.yaml": "" })).toEqual(["hygiene"]);
  expect(offered({ ".gitlab-ci.yml": "" })).toEqual(["hygiene"]);
  expect(offered({}, "packages/web")).toEqual([]);
});

test("it looks for specs where the spec commands do", () => {
  expect(SPEC_FOLDERS.toSorted()).toEqual(USUAL_ROOTS.toSorted());
});
