import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { projectFiles } from "../src/setup/project-files.ts";
import { workflowFor } from "../src/setup/templates/workflows.ts";
import { detectToolchain } from "../src/setup/toolchains.ts";

const PROJECTS = [
  [],
  ["Makefile"],
  ["package.json"],
  ["package.json", "package-lock.json", ".nvmrc"],
  ["package.json", "pnpm-lock.yaml"],
  ["package.json", "yarn.lock"],
  ["package.json", "bun.lock"],
  ["pyproject.toml", "pytest.ini"],
  ["requirements.txt", "pytest.ini", ".python-version"],
  ["pyproject.toml", "pytest.ini", "uv.lock"],
  ["pyproject.toml", "pytest.ini", "poetry.lock"],
  ["go.mod"],
  ["Cargo.toml"],
  ["a.csproj", "global.json"],
  ["pom.xml"],
  ["Gemfile", ".rspec"],
];
const CONTENTS = { "package.json": '{"scripts":{"test":"x"}}', Makefile: "test:\n" };

function allWorkflows() {
  const toolchains = PROJECTS.map((names) => {
    const project = tempProject(Object.fromEntries(names.map((name) => [name, CONTENTS[name] ?? ""])), { git: false });
    return detectToolchain(projectFiles(project.root));
  });
  return [
    workflowFor("hygiene", toolchains[0]),
    ...toolchains.flatMap((toolchain) => [workflowFor("ci", toolchain), workflowFor("worker", toolchain)]),
  ];
}

test("every workflow passes actionlint", ({ skip }) => {
  const isMissing = Boolean(spawnSync("actionlint", ["--version"]).error);
  skip(isMissing && process.env.SQUAD_TEST_REQUIRE_ALL !== "1", "actionlint is not on the PATH");
  const project = tempProject(
    Object.fromEntries(allWorkflows().map((text, n) => [`.github/workflows/${n}.yml`, text])),
  );
  const { status, stdout, stderr } = spawnSync("actionlint", { cwd: project.root, encoding: "utf8" });
  expect({ status, said: stdout + stderr }).toEqual({ status: 0, said: "" });
});

test("none takes Squad from npm", () => {
  for (const text of allWorkflows()) {
    expect(text).toContain("vars.SQUAD_SOURCE");
    expect(text).not.toMatch(/@squad|npx/);
  }
});

test.each([
  [
    "git+https://example.com/a b/$(id).git#v1",
    0,
    "install|--global|--allow-git=all|git+https://example.com/a b/$(id).git#v1|",
  ],
  ["", 1, "::error::Set the repository variable SQUAD_SOURCE"],
  ["squad", 1, "::error::"],
  ["@squad/cli", 1, "::error::"],
])("the install step, given %j, exits %i", (source, status, said) => {
  const project = tempProject({ npm: "#!/bin/sh\nprintf '%s|' \"$@\"\n" }, { git: false });
  chmodSync(project.path("npm"), 0o755);
  const [script] = /case .*esac/s.exec(workflowFor("hygiene", { type: "other", runnerSteps: [] }));
  const result = spawnSync("/bin/sh", ["-ec", script], {
    env: { PATH: project.root, SQUAD_SOURCE: source },
    encoding: "utf8",
  });
  expect(result).toMatchObject({ status, stdout: expect.stringContaining(said) });
});
