import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isWithin, nameOf } from "@squad/paths";
import picomatch from "picomatch";

const INSTALL_BY_LOCKFILE: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
  "yarn.lock": "yarn install --frozen-lockfile",
  "bun.lock": "bun install --frozen-lockfile",
  "bun.lockb": "bun install --frozen-lockfile",
  "package-lock.json": "npm ci",
  "npm-shrinkwrap.json": "npm ci",
  "deno.lock": "deno install --frozen",
  "uv.lock": "uv sync --frozen",
  "poetry.lock": "poetry install",
  "pdm.lock": "pdm sync",
  "Pipfile.lock": "pipenv sync --dev",
  "Gemfile.lock": "bundle install",
  "composer.lock": "composer install",
  "mix.lock": "mix deps.get",
  "pubspec.lock": "dart pub get",
  "Cargo.lock": "cargo fetch",
  "go.sum": "go mod download",
};

const DEFAULT_INPUTS = [
  ...Object.keys(INSTALL_BY_LOCKFILE),
  ...["package.json", "pnpm-workspace.yaml", ".npmrc", ".yarnrc.yml", "deno.json", "deno.jsonc"],
  ...["pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements*.txt", "environment.yml"],
  ...["Gemfile", "*.gemspec", "composer.json", "mix.exs", "pubspec.yaml", "Cargo.toml", "go.mod", "go.work"],
  ...["pom.xml", "*.gradle", "*.gradle.kts", "gradle.lockfile", "libs.versions.toml"],
  ...["*.csproj", "*.fsproj", "packages.lock.json", "Directory.Packages.props"],
  ...["Package.swift", "Package.resolved", "Podfile", "Podfile.lock", ".gitmodules"],
];

/** A glob with no `/` matches a name in any folder. Any other is from the project's folder, which `prefix` leads to. */
export function installInputMatcher(
  prefix: string,
  globs: readonly string[] = DEFAULT_INPUTS,
): (path: string) => boolean {
  const names = globs.filter((glob) => glob && !glob.includes("/"));
  const isNamed = new RegExp(names.map((glob) => picomatch.makeRe(glob, { dot: true }).source).join("|") || "$.");
  const paths = globs.filter(Boolean).map((glob) => posix.join(prefix, glob).replace(/\/$/, ""));
  const isAtPath = picomatch(
    paths.filter((path) => picomatch.scan(path).isGlob && globs !== DEFAULT_INPUTS),
    { dot: true },
  );
  const folders = globs === DEFAULT_INPUTS ? [] : paths;
  return (path) => isNamed.test(nameOf(path)) || folders.some((folder) => isWithin(folder, path)) || isAtPath(path);
}

/** For a run with neither install nor setup: the line to add, if the project has a lockfile. */
export function missingInstallHint(folder: string): string | null {
  const [lockfile, command] =
    Object.entries(INSTALL_BY_LOCKFILE).find(([name]) => existsSync(join(folder, name))) ?? [];
  if (!lockfile) return null;
  return (
    `This project has a ${lockfile}, but its worktrees start with no dependencies. ` +
    `Add this to "team" in Squad's config: "install": "${command}"`
  );
}
