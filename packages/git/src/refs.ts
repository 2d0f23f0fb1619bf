import type { Repository } from "./repository.ts";
import { askGit, runGit } from "./run-git.ts";

export interface BranchRef {
  /** In full, as in `refs/heads/main` or `refs/remotes/origin/main`. */
  ref: string;
  commit: string;
  isCheckedOut: boolean;
}

/** The local and the remote-tracking branches, or only those of them that contain a commit. */
export async function listBranchRefs({ folder }: Repository, containing?: string): Promise<BranchRef[]> {
  const format = "--format=%(objectname) %(refname) %(if)%(worktreepath)%(then)1%(end)";
  const filter = containing === undefined ? [] : [`--contains=${containing}`];
  const listed = await runGit(folder, ["for-each-ref", format, ...filter, "refs/heads", "refs/remotes"]);
  return (listed.match(/.+/g) ?? []).map((line) => {
    const [commit = "", ref = "", mark] = line.split(" ");
    return { ref, commit, isCheckedOut: mark === "1" };
  });
}

/** Each local branch's commit, by its short name. */
export async function readBranchTips({ folder }: Repository): Promise<Map<string, string>> {
  const listed = await runGit(folder, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
  return new Map(Array.from(listed.matchAll(/(.+) (\w+)/g), ([, name = "", commit = ""]) => [name, commit]));
}

/** Null if `HEAD` is detached. */
export async function currentBranch({ folder }: Repository): Promise<string | null> {
  return (await askGit(folder, ["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "") ?? null;
}

/** Each remote's address by its name, and the remote that git is set to push to. */
export async function readRemotes({
  folder,
}: Repository): Promise<{ urls: Map<string, string>; pushDefault: string | null }> {
  const settings = (await askGit(folder, ["config", "--get-regexp", "^remote\\.(.*\\.url|pushdefault)$"])) ?? "";
  const urls = new Map(
    Array.from(settings.matchAll(/^remote\.(\S+)\.url (.*)/gm), ([, name = "", url = ""]) => [name, url]),
  );
  return { urls, pushDefault: /^remote\.pushdefault (.*)/m.exec(settings)?.[1] ?? null };
}
