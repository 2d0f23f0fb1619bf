import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "@squad/config";
import { type Repository, sharedFolder } from "@squad/git";

// A database's write-ahead log moves before the database does, so that a move cut short is finished by the next.
const SHARED_ENTRIES = ["trash", "redirects.json", "team.db-wal", "team.db-shm", "team.db"];

/** Git's folder where there is one, else `.state/`. What was kept in `.state/` before `git init` moves over. */
export async function locateSharedFolder(layout: Layout, repository: Repository | null): Promise<string> {
  const { state } = layout;
  if (!repository) return state;
  if (repository.prefix) await (await import("./renamed-project.ts")).followRename(layout, repository);
  const shared = sharedFolder(repository);
  const present = existsSync(state) ? readdirSync(state) : [];
  for (const entry of SHARED_ENTRIES.filter((name) => present.includes(name))) {
    if (existsSync(join(shared, entry.replace(/-(wal|shm)$/, "")))) continue;
    mkdirSync(shared, { recursive: true });
    renameSync(join(state, entry), join(shared, entry));
  }
  return shared;
}
