import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { projectPath } from "@squad/paths";
import writeFileAtomic from "write-file-atomic";
import { type ProjectFiles, projectFiles } from "./project-files.ts";
import { ScaffoldError } from "./scaffold-error.ts";

/** None of these takes anything away, which is why they need no trash. `extend` gives the old bytes with more among them. */
export type Addition =
  | { path: string; action: "create"; content: string | Uint8Array }
  | { path: string; action: "extend"; content: string | Uint8Array; before: Buffer }
  | { path: string; action: "keep" };

export interface Proposal {
  additions: Addition[];
  warnings: string[];
}

export interface AddedFile {
  path: string;
  /** `kept`: it was there already, and was left as it is. */
  status: "created" | "extended" | "kept";
}

const STATUSES = { create: "created", extend: "extended", keep: "kept" } as const;

export function createUnlessPresent(files: ProjectFiles, path: string, content: string): Addition {
  const present = files.find(path);
  return present ? { path: present, action: "keep" } : { path, action: "create", content };
}

/** Makes all of the additions or, if one fails, none. */
export function applyAdditions(root: string, additions: Addition[]): AddedFile[] {
  const changes = additions.filter((addition) => addition.action !== "keep");
  for (const { path } of changes) checkFolders(root, path);
  const reversals: (() => void)[] = [];
  const makeFolder = (folder: string): void => {
    if (fs.existsSync(folder)) return;
    makeFolder(dirname(folder));
    fs.mkdirSync(folder);
    reversals.push(() => fs.rmdirSync(folder));
  };
  try {
    for (const change of changes) {
      const file = join(root, change.path);
      if (change.action === "create") {
        makeFolder(dirname(file));
        createWhole(file, change.content);
        reversals.push(() => fs.rmSync(file));
      } else {
        if (!fs.readFileSync(file).equals(change.before)) throw new Error(`${change.path} has just been changed`);
        writeFileAtomic.sync(file, Buffer.from(change.content));
        reversals.push(() => writeFileAtomic.sync(file, change.before));
      }
    }
  } catch (error) {
    for (const reverse of reversals.reverse()) reverse();
    throw new ScaffoldError(
      "cannot-write",
      `${(error as Error).message}. Nothing was added. Fix that and run this again.`,
    );
  }
  return additions.map(({ path, action }) => ({ path, status: STATUSES[action] }));
}

/** A part of a file would be kept by the next run. The draft's name is fixed, so that run clears one that a kill left. */
function createWhole(file: string, content: string | Uint8Array): void {
  const draft = join(dirname(file), `.${basename(file)}.squad-draft`);
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, content, { flag: "wx" });
    if (fs.lstatSync(file, { throwIfNoEntry: false })) throw new Error(`${file} has just been created`);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function checkFolders(root: string, path: string): void {
  const files = projectFiles(root);
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (!files.has(folder)) continue;
    if (!files.isFolder(folder)) {
      throw new ScaffoldError("not-a-folder", `${folder} is not a folder, so ${path} cannot be made. Move it away.`);
    }
    if (projectPath(fs.realpathSync(root), fs.realpathSync(join(root, folder))) === null) {
      throw new ScaffoldError(
        "outside-project",
        `${folder} leads out of the project through a symlink, so ${path} was not made. Put a real folder in its place.`,
      );
    }
  }
}
