import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, manifest as rootManifest } from "../scripts/support/checkout.mjs";
import { APPS, dependenciesOf, LIBRARIES, PACKAGES, siblingsAmong } from "./workspace/packages.ts";
import { importsOf, sourceFilesOf, terminalUsesOf } from "./workspace/source.ts";

/** Each holds one idea that many share. Any library may use them, and they use none. */
const LEAVES = ["errors", "paths", "mask", "processes", "words"];
/** The other libraries that each library may use. The apps may use any. */
const ARROWS: Record<string, string[]> = {
  ...Object.fromEntries(LEAVES.map((name) => [name, []])),
  git: [],
  undo: [],
  registry: [],
  config: [],
  "progress-hooks": [],
  formats: [],
  run: ["git"],
  programs: ["run"],
  remote: ["run", "git", "registry"],
  hygiene: ["formats", "registry", "git", "undo", "progress-hooks"],
  team: ["formats", "run", "registry", "git"],
  scaffold: ["config", "git", "undo", "progress-hooks"],
  decisions: ["undo"],
  runtime: ["config", "team", "decisions"],
  project: [
    "git",
    "undo",
    "registry",
    "config",
    "progress-hooks",
    "formats",
    "run",
    "programs",
    "remote",
    "hygiene",
    "team",
    "scaffold",
    "decisions",
    "runtime",
  ],
  mcp: ["hygiene", "team", "project"],
};

/** The stand-alone hook is a program. Its library does not import it. */
const PROGRAMS = [join(ROOT, "packages/progress-hooks/src/script.ts")];

test("every library has its arrows, and they point one way", () => {
  const order = Object.keys(ARROWS);
  expect(LIBRARIES.map(({ name }) => name).sort()).toEqual(order.toSorted());
  for (const [place, name] of order.entries())
    expect(order.slice(0, place), name).toEqual(expect.arrayContaining(ARROWS[name]));
});

describe.each(PACKAGES)("$name", (workspacePackage) => {
  const { name, folder, isApp, manifest } = workspacePackage;
  const files = sourceFilesOf(folder);
  const imports = files.flatMap(({ path, text }) => importsOf(text).map((specifier) => ({ path, specifier })));
  const imported = imports
    .filter(({ specifier }) => !specifier.startsWith(".") && !isBuiltin(specifier))
    .map(({ specifier }) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0]);
  const installed = dependenciesOf(workspacePackage);
  const bundled = isApp ? Object.keys(manifest.devDependencies ?? {}) : [];

  test("imports only what its manifest names", () => {
    expect(without(imported, [...installed, ...bundled])).toEqual([]);
  });

  test("reaches into no other package's files", () => {
    const outside = imports.filter(
      ({ path, specifier }) =>
        specifier.startsWith(".") && relative(folder, resolve(dirname(path), specifier)).startsWith(".."),
    );
    expect(outside).toEqual([]);
  });

  if (name !== "runtime")
    test("leaves the Copilot SDK to the runtime", () => {
      expect(imported).not.toContain("@github/copilot-sdk");
    });

  if (isApp) return;

  test("follows its arrows", () => {
    expect(
      without(siblingsAmong([...imported, ...installed]), [...ARROWS[name], ...(LEAVES.includes(name) ? [] : LEAVES)]),
    ).toEqual([]);
  });

  test("neither prints nor exits", () => {
    const uses = files
      .filter(({ path }) => !PROGRAMS.includes(path))
      .flatMap(({ path, text }) => terminalUsesOf(text).map((use) => `${relative(ROOT, path)}: ${use}`));
    expect(uses).toEqual([]);
  });
});

test("progress-hooks depends on nothing", () => {
  expect(LIBRARIES.filter(({ name }) => name === "progress-hooks").map(dependenciesOf)).toEqual([[]]);
});

test("the apps bundle the libraries, since the @squad scope on npm is someone else's", () => {
  expect(siblingsAmong(APPS.flatMap(dependenciesOf))).toEqual([]);
});

test.each(["dependencies", "optionalDependencies"])("the root, which a git install gets, has the apps' %s", (kind) => {
  expect(rootManifest[kind] ?? {}).toEqual(Object.assign({}, ...APPS.map(({ manifest }) => manifest[kind])));
});

test("every package has the root's range of Node versions", () => {
  for (const { name, manifest } of PACKAGES) expect(manifest.engines, name).toEqual(rootManifest.engines);
});

test("the lockfile names no registry, and takes nothing from the @squad scope", () => {
  const lockfile = readFileSync(join(ROOT, "pnpm-lock.yaml"), "utf8");
  expect(lockfile.match(/^(?! *deprecated:).*(:\/\/|@squad\/[\w-]+@).*/gm)).toBeNull();
});

test("imports are found in every form, but not in text", () => {
  const source = `import type { A } from "a"; export * from "b"; type C = import("c").C; await import("d");
    createRequire(import.meta.url)("e"); const template = 'import "f"'; // import "g"`;
  expect(importsOf(source).sort()).toEqual(["a", "b", "c", "d", "e"]);
});

test.each([
  ["console.warn(1)", ["console.warn"]],
  ["globalThis.process.stdout.write('')", ["process.stdout"]],
  ["process.exitCode = 1", ["process.exitCode"]],
  ["const { exit: quit, pid } = process", ["process.exit"]],
  ['import { stderr, env } from "node:process"', ["process.stderr"]],
  ['import "@clack/prompts"', ["@clack/prompts"]],
  ["child.stdout.pipe(sink); process.cwd(); `console.log()`", []],
])("%s uses the terminal by %j", (source, uses) => {
  expect(terminalUsesOf(source)).toEqual(uses);
});

function without(names: string[], allowed: string[]) {
  return [...new Set(names)].filter((name) => !allowed.includes(name));
}
