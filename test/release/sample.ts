import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { TestProject, tempProject } from "#testing";

export const SAMPLES = fileURLToPath(new URL("samples", import.meta.url));

/** Caches, and the agent runtime's own files, which are not Squad's to keep readable. */
const LEFT_OUT = /^(\.git(?!\/squad\/)(\/|$)|\.squad\/\.cache|\.squad\/\.state\/runtime)/;

/** Git would take `.git` and `.gitignore` for its own, so a sample spells each leading dot as `_`. */
const hideDots = (path: string) => path.replace(/(^|\/)\./g, "$1_");
const showDots = (path: string) => path.replace(/(^|\/)_/g, "$1.");

interface Sample {
  /** What each command line printed with `--json` when the sample was written. */
  answers: Record<string, object>;
  /** Git does not keep these. */
  emptyFolders: string[];
  /** Those that a killed run left, each with its new files. Paths are from the project's root. */
  worktrees?: { path: string; head: string; branch: string | null; files: Record<string, string> }[];
}

export function saveSample(name: string, project: TestProject, answers: Sample["answers"]) {
  const folder = join(SAMPLES, name);
  if (fs.existsSync(folder)) throw new Error(`${folder} exists. A sample is never rewritten: choose another name.`);
  // Of the same length, so that a database stays whole.
  const base = dirname(project.root);
  const standIn = "/home/you/".padEnd(base.length, "x");
  const save = (path: string, bytes: Buffer) =>
    write(join(folder, path), Buffer.from(bytes.toString("latin1").replaceAll(base, standIn), "latin1"));
  const emptyFolders = [];
  for (const path of pathsIn(project.root).filter((path) => !LEFT_OUT.test(path))) {
    if (fs.statSync(project.path(path)).isFile()) save(`files/${hideDots(path)}`, fs.readFileSync(project.path(path)));
    else if (fs.readdirSync(project.path(path)).length === 0) emptyFolders.push(path);
  }
  save("history.txt", Buffer.from(project.git("fast-export", "--all")));
  const sample: Sample = { answers, emptyFolders, worktrees: worktreesOf(project) };
  save("sample.json", Buffer.from(`${JSON.stringify(sample, null, 2)}\n`));
}

function worktreesOf(project: TestProject): Sample["worktrees"] {
  const [, ...others] = project.git("worktree", "list", "--porcelain").trim().split("\n\n");
  return others.map((entry) => {
    const field = (name: string) => new RegExp(`^${name} (?:refs/heads/)?(.*)`, "m").exec(entry)?.[1] ?? null;
    const worktree = new TestProject(field("worktree"));
    const added = worktree.git("ls-files", "--others").match(/.+/g) ?? [];
    const files = Object.fromEntries(added.map((path) => [path, worktree.read(path)]));
    return { path: relative(project.root, worktree.root), head: field("HEAD"), branch: field("branch"), files };
  });
}

/** Makes a project of a sample, with its git history. */
export function openSample(name: string): Sample & { project: TestProject } {
  const folder = join(SAMPLES, name);
  const sample: Sample = JSON.parse(fs.readFileSync(join(folder, "sample.json"), "utf8"));
  const project = tempProject();
  for (const path of pathsIn(join(folder, "files"))) {
    const stored = join(folder, "files", path);
    if (fs.statSync(stored).isFile()) project.write(showDots(path), fs.readFileSync(stored));
  }
  for (const path of sample.emptyFolders) fs.mkdirSync(project.path(path), { recursive: true });
  const history = fs.readFileSync(join(folder, "history.txt"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: project.root, input: history });
  project.git("reset", "--quiet");
  for (const { path, head, branch, files } of sample.worktrees ?? []) {
    project.git("worktree", "add", "--quiet", "--force", path, branch ?? head);
    new TestProject(project.path(path)).writeAll(files);
  }
  return { ...sample, project };
}

export function pathsIn(folder: string) {
  return (fs.readdirSync(folder, { recursive: true }) as string[]).sort();
}

function write(file: string, bytes: Buffer) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
}
