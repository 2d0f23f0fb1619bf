import type { Repository } from "./repository.ts";
import { fields, runGit } from "./run-git.ts";

/** The repository's own settings, which all its worktrees share. A key with several values has a line for each. */
export async function readSettings({ folder }: Repository): Promise<Map<string, string>> {
  const settings = new Map<string, string>();
  for (const entry of fields(await runGit(folder, ["config", "--local", "--list", "-z"]))) {
    const [key = "", ...lines] = entry.split("\n");
    const value = lines.length > 0 ? lines.join("\n") : "true";
    settings.set(key, settings.has(key) ? `${settings.get(key)}\n${value}` : value);
  }
  return settings;
}
