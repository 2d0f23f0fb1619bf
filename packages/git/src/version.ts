import { GitError } from "./git-error.ts";
import { runGit } from "./run-git.ts";

// The first with `rev-parse --end-of-options`.
const [MAJOR, MINOR] = [2, 30];

/** Says what to do if the git on the PATH is too old. */
export async function gitVersionProblem(folder: string): Promise<string | null> {
  const [found, major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(await runGit(folder, ["--version"])) ?? [];
  const isOld = Number(major) < MAJOR || (Number(major) === MAJOR && Number(minor) < MINOR);
  return isOld ? `Squad needs git ${MAJOR}.${MINOR} or newer, and this is git ${found}. Upgrade git.` : null;
}

/** Without git, no repository is found even where there is one. */
export function isGitMissing(folder: string): Promise<boolean> {
  return runGit(folder, ["--version"]).then(
    () => false,
    (error: unknown) => error instanceof GitError && error.code === "git-missing",
  );
}
