import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";

// These read git's files and start no process, so they can be asked often. What cannot be read counts as empty.

/** The repository's own settings, which all its worktrees share. A value is as it is written, a line for each. */
export function readSettings({ commonDir }: Repository): Map<string, string> {
  const settings = new Map<string, string>();
  let section = "";
  for (const line of textOf(join(commonDir, "config")).split(/\r?\n/)) {
    const [, heading, below] = /^\s*\[([\w.-]+)(?:\s+"(.*)")?\]/.exec(line) ?? [];
    if (heading) section = heading.toLowerCase() + (below === undefined ? "" : `.${below}`);
    const [, name, value = "true"] = /^\s*([a-z][\w-]*)\s*(?:=\s*(.*))?$/i.exec(line) ?? [];
    const key = `${section}.${name}`;
    if (name) settings.set(key, settings.has(key) ? `${settings.get(key)}\n${value}` : value);
  }
  return settings;
}

/** Each local branch's commit, but for those in the folder `except`. A reftable repository gives none. */
export function readBranchFiles({ commonDir }: Repository, except: string): Map<string, string> {
  const branches = new Map<string, string>();
  const add = (name: string, commit: string): void => {
    if (/^[0-9a-f]+$/.test(commit) && !branches.has(name) && !name.startsWith(`${except}/`)) branches.set(name, commit);
  };
  const walk = (folder: string): void => {
    for (const entry of entriesIn(join(commonDir, "refs/heads", folder))) {
      const name = folder + entry.name;
      if (entry.isDirectory() && name !== except) walk(`${name}/`);
      else if (!name.endsWith(".lock")) add(name, textOf(join(commonDir, "refs/heads", name)).trim());
    }
  };
  // In this order, a branch that git is just packing is found in one place or the other.
  walk("");
  for (const [, commit = "", name = ""] of textOf(join(commonDir, "packed-refs")).matchAll(
    /^(\w+) refs\/heads\/(.+)/gm,
  ))
    add(name, commit);
  return branches;
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
