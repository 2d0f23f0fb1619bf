import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { spec, TestProject } from "#testing";
import { manifest, ROOT } from "../../scripts/support/checkout.mjs";
import { emptyFolder, run, scopeRequestsOfNpm, tarball } from "./npm.ts";

const FINDS_COPIES = `
import { type OpenSpecsOptions, openSpecs, type SpecStore, createMemorySpecStore } from "@squad/hygiene";

const store: SpecStore = createMemorySpecStore();
const options: OpenSpecsOptions = { root: "." };
const specs = await openSpecs(options);
const { identical } = await specs.duplicates();
await specs.check();
await specs.close();
console.log(JSON.stringify(identical));

// @ts-expect-error The types are real ones, not any.
export const misuse = () => openSpecs({ root: 1, store });
`;

// The snapshot has every type that the library's signatures mention, as test/release/api.test.ts holds.
const API = readFileSync(join(ROOT, "test/release/snapshots/api/hygiene.txt"), "utf8");
const TYPES = [...API.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm)].map(([, name]) => name);
const NAMES_EVERY_TYPE = `
export type { ${TYPES.join(", ")} } from "@squad/hygiene";
console.log(true);
`;

// Each library holds its own copy of the others, and a program must not notice.
const MIXES_LIBRARIES = `
import { type Repository, findRepository } from "@squad/git";
import { openProject } from "@squad/project";
import type { RunPlaces } from "@squad/team";
import { UndoError } from "@squad/undo";

export const repository: RunPlaces["repository"] | null = (await findRepository(".")) satisfies Repository | null;
const project = await openProject(".");
console.log(await project.undo().catch((error: unknown) => error instanceof UndoError));
await project.close();
`;

function programWith(name: string, libraries: string[], overridden: string[] = []) {
  const program = new TestProject(emptyFolder(name));
  const dependencies = Object.fromEntries(libraries.map((name) => [`@squad/${name}`, `file:${tarball(name)}`]));
  const overrides = Object.fromEntries(overridden.map((name) => [`@squad/${name}`, `$@squad/${name}`]));
  const devDependencies = { "@types/node": manifest.devDependencies["@types/node"] };
  program.write("package.json", JSON.stringify({ type: "module", dependencies, devDependencies, overrides }));
  program.writeAll({ "specs/a.md": spec("login"), "specs/b.md": spec("login") });
  return program;
}

/** The libraries' declarations are checked too. */
async function compileAndRun(program: TestProject, source: string) {
  program.write("main.ts", source);
  const options = { cwd: program.root, env: program.environment() };
  await run(join(ROOT, "node_modules/.bin/tsc"), ["--strict", "--module", "nodenext", "main.ts"], options);
  return JSON.parse(await run(process.execPath, ["main.js"], options));
}

describe.each([
  { way: "alone", others: [] },
  { way: "with the overrides that 0.1.0 needed", others: ["git", "registry", "undo"] },
])("@squad/hygiene, installed $way", ({ way, others }) => {
  const program = programWith(way, ["hygiene", ...others], others);
  let scopeRequests: string[];
  beforeAll(async () => {
    scopeRequests = await scopeRequestsOfNpm(["install"], program.root);
  });

  test("asks nothing of the @squad scope, where a request would be seen", async () => {
    expect(scopeRequests).toEqual([]);
    expect(await scopeRequestsOfNpm(["view", "@squad/hygiene"], program.root)).toEqual(["/@squad/hygiene"]);
  });

  test("brings no driver for a server", () => {
    const drivers = ["pg", "mysql2"].filter((name) => program.has(`node_modules/${name}`));
    expect(drivers).toEqual(others.includes("registry") ? ["pg", "mysql2"] : []);
  });

  test("a program that imports it type-checks and runs", async () => {
    expect(await compileAndRun(program, FINDS_COPIES)).toEqual([["specs/a.md", "specs/b.md"]]);
  });

  test("a program can import every type in its signatures", async () => {
    expect(NAMES_EVERY_TYPE).toMatch(/ FrontMatter,.* SpecStore,.* UndoResult,/);
    expect(await compileAndRun(program, NAMES_EVERY_TYPE)).toBe(true);
  });
});

test("libraries that are installed side by side share their types and their errors", async () => {
  const program = programWith("several", ["project", "team", "git", "undo"]);
  expect(await scopeRequestsOfNpm(["install"], program.root)).toEqual([]);
  expect(await compileAndRun(program, MIXES_LIBRARIES)).toBe(true);
});
