import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { folderOf, inFolder, nameOf, projectPath } from "@squad/paths";
import type { Context } from "../context.ts";
import { holdsList } from "./check-list.ts";
import { DraftError } from "./draft-error.ts";
import { readFiles } from "./draft-files.ts";

const BUNDLE_PART = /^(spec|plan|requirements|design|proposal|bugfix)\.md$/i;
const SMALL_WORDS = /^(a|an|the|to|of|for|in|on|at|by|and|or|with|let|lets|i|we|want|so|that|can|be|is|their|my|our)$/;
const WORDS_IN_NAME = 4;

/** What is to be drafted, and where. */
export type Subject = {
  /** All that is taken over: a folder, or one file. */
  path: string;
  list: string;
} & ({ kind: "idea"; idea: string } | { kind: "spec"; spec: string } | { kind: "list" });

export async function subjectOf(context: Context, given: string): Promise<Subject> {
  const { root } = context.layout;
  if (given.trim() === "")
    throw new DraftError("bad-input", "Give an idea in quotes, or the path of a spec or a list.");
  if (!existsSync(resolve(root, given))) {
    if (!/^\S*(\.(md|markdown|json|ya?ml)|[/\\]\S*)$/i.test(given)) return ideaOf(context, given.trim());
    throw new DraftError("bad-input", `There is no ${given}. Name a spec or a list, or give an idea in quotes.`);
  }
  const path = placeOf(root, given);
  const isFolder = statSync(join(root, path)).isDirectory();
  const folder = isFolder ? path : folderOf(path);
  const hasOwnFolder = folder !== "" && readFiles(root, folder) !== null;
  if (isFolder && !hasOwnFolder) {
    throw new DraftError("bad-input", `${given} holds too much to be one spec. Name the spec or the list in it.`);
  }
  if (!isFolder && (isListName(nameOf(path)) || (await holdsList(root, path)))) {
    return { kind: "list", list: path, path: hasOwnFolder && isListName(nameOf(path)) ? folder : path };
  }
  if (!isFolder && !/\.(md|markdown|txt)$/i.test(path)) {
    throw new DraftError(
      "bad-input",
      `${given} is neither a spec nor a list. Name a Markdown file, or give an idea in quotes.`,
    );
  }
  const isBundle = isFolder || (hasOwnFolder && BUNDLE_PART.test(nameOf(path)));
  const home = isBundle ? folder : placeOf(root, path.replace(/\.\w+$/, ""));
  if (
    !isBundle &&
    !statSync(join(root, home), { throwIfNoEntry: false })?.isDirectory() &&
    existsSync(join(root, home))
  ) {
    throw new DraftError(
      "bad-input",
      `The tasks of ${given} need the folder ${home}, and a file has that name. Rename one.`,
    );
  }
  const list = namesIn(root, home).find(isListName);
  return list
    ? { kind: "list", path: home, list: inFolder(home, list) }
    : { kind: "spec", spec: path, path: home, list: inFolder(home, "tasks.md") };
}

/** A new folder, numbered as spec-kit does unless those beside it have no numbers. */
async function ideaOf({ layout: { root }, project }: Context, idea: string): Promise<Subject> {
  const { roots = [] } = await project().configSection("specs");
  const parent = placeOf(root, roots.find((folder) => nameOf(folder) === "specs") ?? roots[0] ?? "specs");
  const siblings = namesIn(root, parent);
  const numbers = siblings.flatMap((name) => /^\d{3,4}(?=-(?!\d\d-\d\d))/.exec(name) ?? []).map(Number);
  const isNumbered = numbers.length > 0 || siblings.length === 0;
  const number = isNumbered ? `${String(Math.max(0, ...numbers) + 1).padStart(3, "0")}-` : "";
  const words =
    idea
      .slice(0, 400)
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const slug = words
    .filter((word) => !SMALL_WORDS.test(word))
    .slice(0, WORDS_IN_NAME)
    .join("-");
  const stem = number + ([...slug].slice(0, 40).join("").replace(/-$/, "") || "draft");
  const taken = new Set(siblings.map((name) => name.toLowerCase()));
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
  const path = inFolder(parent, name);
  return { kind: "idea", idea, path, list: `${path}/tasks.md` };
}

function placeOf(root: string, given: string): string {
  const place = resolve(root, given);
  const path = projectPath(root, existsSync(place) ? realpathSync.native(place) : place);
  if (path !== null) return path;
  throw new DraftError("bad-input", `${given} is outside the project. Copy it in, and name the copy.`);
}

function isListName(name: string): boolean {
  return name.toLowerCase() === "tasks.md";
}

function namesIn(root: string, folder: string): string[] {
  const isFolder = statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? readdirSync(join(root, folder)).filter((name) => !name.startsWith(".")) : [];
}
