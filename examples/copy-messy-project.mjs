import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCE = fileURLToPath(new URL("messy-project", import.meta.url));
const DAY = 86_400_000;

/** Oldest first. A `draft` commits only that many lines of its files, so that a spec has a history of changes. */
const HISTORY = [
  { daysAgo: 320, paths: ["docs", "specs/README.md", "specs/template.md"] },
  { daysAgo: 300, paths: ["specs/archive/beta-invites.md"] },
  { daysAgo: 220, paths: ["specs/active/voice-control.md"] },
  { daysAgo: 180, paths: ["specs/reference/data-model.md"] },
  { daysAgo: 160, paths: ["specs/002-social-feed"] },
  { daysAgo: 150, paths: ["specs/active/offline-sync.md"] },
  { daysAgo: 140, paths: ["specs/active/dark-mode.md"] },
  { daysAgo: 120, paths: ["specs/001-meal-planner"] },
  { daysAgo: 70, paths: ["specs/active/recipe-import.md", "plans"] },
  { daysAgo: 50, paths: ["specs/archive/recipe-import.md", "src/scale.js", "src/units.js"] },
  { daysAgo: 25, paths: ["specs/active/search.md", "ROUNDING_FIX_SUMMARY.md"] },
  { daysAgo: 24, paths: ["specs/active/shopping-list.md"], draft: 9 },
  { daysAgo: 20, paths: ["specs/reference/shopping-list.md"] },
  { daysAgo: 15, paths: ["specs/active/shopping-list.md"], draft: 11 },
  { daysAgo: 12, paths: ["specs/active/login.md", "specs/reference/login.md", "README.md", "src", ".beads"] },
  { daysAgo: 9, paths: ["specs/active/shopping-list.md"], draft: 13 },
  { daysAgo: 3, paths: ["specs/active/shopping-list.md"] },
  { daysAgo: 2, paths: ["specs/reference/search.md"] },
];

/** Makes `target` a git repository holding the example project, with each file as old as its story needs. */
export function copyMessyProject(target) {
  const now = Date.now();
  cpSync(SOURCE, target, { recursive: true });
  git(target, ["init", "--quiet", "--initial-branch=main"]);
  git(target, ["config", "user.name", "Larder"]);
  git(target, ["config", "user.email", "larder@example.com"]);
  for (const { daysAgo, paths, draft } of HISTORY) {
    const date = new Date(now - daysAgo * DAY);
    for (const file of git(target, ["ls-files", "--cached", "--others", "--", ...paths]).match(/.+/g)) {
      const lines = readFileSync(join(SOURCE, file), "utf8").split(/(?<=\n)/);
      writeFileSync(join(target, file), lines.slice(0, draft).join(""));
      utimesSync(join(target, file), date, date);
    }
    git(target, ["add", "--", ...paths]);
    git(target, ["commit", "--quiet", "--message", `Write ${paths[0]}`], {
      GIT_AUTHOR_DATE: date.toISOString(),
      GIT_COMMITTER_DATE: date.toISOString(),
    });
  }
}

/** The user's own git settings (signing, hooks, a GIT_DIR) have no say in the copy. */
export function git(cwd, args, variables = {}) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", ...variables };
  return execFileSync("git", args, { cwd, env, encoding: "utf8" });
}
