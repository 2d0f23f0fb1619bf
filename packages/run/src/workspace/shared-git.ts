import { join } from "node:path";
import type { Repository } from "@squad/git";
import { listBranchRefs, readBranchTips, readSettings } from "@squad/git/internal";
import { someOf } from "../state/views.ts";
import { namesIn, readPlain, type Stamps, stampOf } from "./disk.ts";

// What git and editors write in passing.
const ROUTINE_SETTING = /^(branch|submodule|lfs)\./;

/** What a command in any worktree can change for the user's checkout too. */
export interface SharedGit {
  settings: Map<string, string>;
  /** The file that `settings` are from. Its time says nothing, as git writes it whenever a branch is deleted. */
  settingsFile: Buffer | null;
  /** But for those of runs. */
  branches: Map<string, string>;
  /** The hooks and the repository's own rules, by their paths in the git folder. */
  files: Stamps;
}

/** The settings of `earlier` are used again if their file has not changed. */
export async function readSharedGit(repository: Repository, earlier: SharedGit | null): Promise<SharedGit> {
  const { commonDir } = repository;
  const hooks = namesIn(join(commonDir, "hooks")).filter((name) => !name.endsWith(".sample"));
  const files = ["info/exclude", "info/attributes", ...hooks.map((name) => `hooks/${name}`)];
  const settingsFile = readPlain(commonDir, "config");
  const [settings, branches] = await Promise.all([
    settingsFile && earlier?.settingsFile?.equals(settingsFile) ? earlier.settings : readSettings(repository),
    readBranchTips(repository),
  ]);
  return {
    settings,
    settingsFile,
    branches: new Map([...branches].filter(([name]) => !name.startsWith("squad/"))),
    files: new Map(files.map((path) => [path, stampOf(join(commonDir, path))])),
  };
}

/** Sentences on the changes that `isNews` accepts. */
export async function sharedGitChanges(
  repository: Repository,
  before: SharedGit,
  after: SharedGit,
  { task, isNews }: { task: string; isNews(what: string): boolean },
): Promise<string[]> {
  const changed = (part: "settings" | "files"): string[] =>
    [...new Set([...before[part].keys(), ...after[part].keys()])].filter(
      (key) => before[part].get(key) !== after[part].get(key) && isNews(`${part} ${key} ${after[part].get(key)}`),
    );
  const settings = changed("settings")
    .filter((key) => !ROUTINE_SETTING.test(key))
    .map((key) => `${key} (it was ${before.settings.get(key)?.replaceAll("\n", " and ") ?? "not set"})`);
  const what = [...settings, ...changed("files").map((path) => `.git/${path}`)];
  const notes =
    what.length > 0
      ? [`Git's settings changed while ${task} was being done: ${someOf(what)}. Your checkout shares them.`]
      : [];
  for (const [branch, commit] of before.branches) {
    if (after.branches.has(branch) || !isNews(`${branch} ${commit}`)) continue;
    if ((await listBranchRefs(repository, commit).catch(() => [])).length > 0) continue;
    notes.push(
      `The unmerged branch ${branch} was deleted while ${task} was being done. If an agent did that, put it back: git branch ${branch} ${commit}`,
    );
  }
  return notes;
}
