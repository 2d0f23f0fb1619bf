import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { hasSpecName, USUAL_ROOTS } from "@squad/formats/internal";
import { foldersAbove, isWithin, nameOf, projectPath } from "@squad/paths";
import fastGlob from "fast-glob";
import { HygieneError } from "../hygiene-error.ts";
import type { Workspace } from "../workspace.ts";

export interface Roots {
  /** The files and folders to look in, as real paths, none inside another. */
  scanned: string[];
  /** Where a spec that is not found is missing: what is scanned, and roots that have gone. */
  covered: string[];
  /** The project's own roots, whatever the caller named. */
  standing: string[];
  /** From a root that is a symlink to the folder that it leads to. */
  aliases: Map<string, string>;
  /** The whole project is scanned, though nobody called it a folder of specs. */
  everywhere?: boolean;
}

export function findRoots(workspace: Workspace): Roots {
  const { root, paths, settings, warn } = workspace;
  const named = paths.length > 0;
  const standing: string[] = [];
  const covered: string[] = [];
  const aliases = new Map<string, string>();
  for (const written of settings.roots?.flatMap((entry) => expand(root, entry)) ?? USUAL_ROOTS) {
    const absolute = join(root, written);
    if (!lstatSync(absolute, { throwIfNoEntry: false })) {
      if (settings.roots && !named) warn(`specs.roots names ${written}, which does not exist.`);
      covered.push(written);
      continue;
    }
    const real = existsSync(absolute) ? projectPath(root, realpathSync.native(absolute)) : null;
    const obstacle = real === null ? "a symlink that leads outside the project" : obstacleAt(root, real);
    if (real === null || obstacle) {
      if (!named) warn(`${written} is left out: it is ${obstacle}.`);
      continue;
    }
    standing.push(real);
    covered.push(written, real);
    if (real !== written) aliases.set(written, real);
  }
  const scanned = outermost(named ? paths.map((path) => namedPath(root, path)) : standing);
  return { scanned, covered: named ? scanned : [...new Set(covered)], standing, aliases };
}

function expand(root: string, entry: string): string[] {
  const path = projectPath(root, entry.replaceAll("\\", "/"));
  if (path === null) {
    throw new HygieneError(
      "bad-path",
      `specs.roots names ${entry}, which is outside the project. Name a folder in it.`,
    );
  }
  if (!path || existsSync(join(root, path)) || !fastGlob.isDynamicPattern(path)) return [path];
  return fastGlob.sync(path, {
    cwd: root,
    onlyDirectories: true,
    followSymbolicLinks: false,
    ignore: ["**/node_modules"],
  });
}

/** A path that a caller gave, as a real path in the project. */
export function namedPath(root: string, given: string): string {
  const absolute = resolve(root, given);
  const refuse = (cause: string): never => {
    throw new HygieneError("bad-path", `${projectPath(root, absolute) || given} ${cause}`);
  };
  if (!existsSync(absolute)) refuse("does not exist. Name a spec, or a folder of specs.");
  const path =
    projectPath(root, realpathSync.native(absolute)) ??
    refuse(`is outside the project, ${root}. Name a folder in it, or run Squad in the other project.`);
  const obstacle = obstacleAt(root, path);
  if (obstacle) refuse(`is ${obstacle}, which is left out. Name another folder, or run Squad there.`);
  if (statSync(absolute).isDirectory()) return path;
  if (lstatSync(absolute).isSymbolicLink()) refuse(`is a symlink, and so no spec. Name the file itself, ${path}.`);
  return hasSpecName(path)
    ? path
    : refuse("is not a spec. Name a .md or .markdown file that does not start with a dot.");
}

function obstacleAt(root: string, path: string): string | null {
  for (const folder of path ? [...foldersAbove(path), path] : []) {
    if (["node_modules", ".git"].includes(nameOf(folder))) return `in ${nameOf(folder)}`;
    if (existsSync(join(root, folder, ".git"))) return "in another git repository";
  }
  return null;
}

function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  if (all.has("")) return [""];
  return [...all].filter((path) => !foldersAbove(path).some((folder) => all.has(folder))).sort();
}

/** Makes a test of whether a path is one of `roots` or under one, that stays quick when thousands of files are named. */
export function within(roots: string[]): (path: string) => boolean {
  if (roots.length < 32) return (path) => roots.some((folder) => isWithin(folder, path));
  const all = new Set(roots);
  return (path) => all.has(path) || foldersAbove(path).some((folder) => all.has(folder));
}

export function noSpecsFolder({ root, settings }: Workspace): HygieneError {
  const tried = (settings.roots ?? USUAL_ROOTS).join(", ");
  const fix = 'Name yours, as in "squad spec list notes", or set specs.roots in .squad/squad.config.json.';
  const tidy = "To find finished plans and reports anywhere in the project, run: squad tidy";
  return new HygieneError(
    "no-specs-folder",
    `No folder of specs was found in ${root} (tried: ${tried}).\n${fix}\n${tidy}`,
  );
}

/** The project's own roots, and whatever was named outside them. */
export function allRoots({ standing, scanned }: Roots): string[] {
  const isStanding = within(standing);
  return [...standing, ...scanned.filter((path) => !isStanding(path))];
}
