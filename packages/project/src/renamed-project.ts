import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "@squad/config";
import { ROOT_MARKS } from "@squad/config/internal";
import { makeIgnoredFolder, type Repository, readCommittedFile } from "@squad/git";
import {
  folderAt,
  formerNames,
  knownPrefixes,
  otherNames,
  pointAtFormer,
  projectFolder,
  readPointer,
  startAfresh,
} from "@squad/git/internal";

// It holds the project's prefix, and moves with the folder.
const LAST_PREFIX = "prefix";

/** Lets a project in a folder of a repository keep its trash and tasks when that folder has been renamed. */
export async function followRename(layout: Layout, repository: Repository): Promise<void> {
  const { prefix } = repository;
  const isProject = (each: string): boolean =>
    ROOT_MARKS.some((mark) => existsSync(join(folderAt(repository, each), mark)));
  const wasHere = (each: string): boolean => readPointer(repository, each)?.formerly.includes(prefix) ?? false;
  const lastPrefix = readLastPrefix(layout);
  if (!existsSync(projectFolder(repository, prefix))) {
    const gone = knownPrefixes(repository).filter((each) => !isProject(each));
    const former = gone.find((each) => each === lastPrefix) ?? (await formerByGit(layout, repository, gone));
    if (former) pointAtFormer(repository, former);
  } else if (lastPrefix === null && otherNames(repository).some((each) => isProject(each) && wasHere(each))) {
    // A new project has taken the name that a renamed one left.
    startAfresh(repository);
  }
  if (lastPrefix !== prefix) writeLastPrefix(layout, prefix);
}

/** Which of the projects that are gone git takes this one's config to have come from. */
async function formerByGit({ root }: Layout, repository: Repository, gone: string[]): Promise<string | undefined> {
  const mark = ROOT_MARKS.find((each) => existsSync(join(root, each)));
  if (!mark || gone.length === 0) return undefined;
  if (await readCommittedFile(repository, mark)) {
    const names = await formerNames(repository, mark);
    return names.flatMap((name) => gone.filter((each) => each + mark === name))[0];
  }
  // The move is not committed yet, so the old config still is.
  const top = { ...repository, folder: folderAt(repository, ""), prefix: "" };
  const own = readFileSync(join(root, mark), "utf8").replaceAll("\r", "");
  const left: string[] = [];
  for (const each of gone) {
    if ((await readCommittedFile(top, each + mark))?.toString().replaceAll("\r", "") === own) left.push(each);
  }
  return left.length === 1 ? left[0] : undefined;
}

function readLastPrefix({ state }: Layout): string | null {
  const file = join(state, LAST_PREFIX);
  return existsSync(file) ? readFileSync(file, "utf8") : null;
}

function writeLastPrefix({ state }: Layout, prefix: string): void {
  try {
    makeIgnoredFolder(state);
    writeFileSync(join(state, LAST_PREFIX), prefix);
  } catch (error) {
    // In a read-only checkout, git's record of the move is enough.
    if (!["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
