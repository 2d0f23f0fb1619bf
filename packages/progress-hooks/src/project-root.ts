import { dirname, fs, resolve } from "./builtins.ts";

const ROOT_MARKS = [".git", ".squad/squad.config.ts", ".squad/squad.config.json", ".squad/team.md", ".ai-team/team.md"];

/** The root that every `squad` command finds from `start`. The rule is repeated here so that the hook needs only Node. */
export function projectRootOf(start: string): string {
  let nearestSquad: string | undefined;
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (ROOT_MARKS.some((mark) => fs.existsSync(`${folder}/${mark}`))) return folder;
    if (fs.existsSync(`${folder}/.squad`) && (folder === resolve(start) || !holdsOnlyState(folder)))
      nearestSquad ??= folder;
    if (folder === dirname(folder)) return nearestSquad ?? resolve(start);
  }
}

/** Any command leaves state where it is run, even in a home folder. */
function holdsOnlyState(folder: string): boolean {
  try {
    const names = fs.readdirSync(`${folder}/.squad`);
    return names.length > 0 && names.every((name) => [".state", ".cache", ".DS_Store"].includes(name));
  } catch {
    // It is a file, or another user's.
    return true;
  }
}
