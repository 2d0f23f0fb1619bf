import { basename } from "node:path";
import {
  decode,
  groupBy,
  hasSpecName,
  isMarkdown,
  isUtf16,
  lastWordsOfPages,
  type Outline,
} from "@squad/formats/internal";
import { compareText, folderOf, foldersAbove, isWithin } from "@squad/paths";
import { isAbsence } from "../files.ts";
import { within } from "../scan/roots.ts";
import { gitStatusOf } from "../scan/scan.ts";
import type { Survey } from "../survey.ts";
import { visitEach } from "../workspace.ts";
import { type Lookup, lookupOf, type Reference, readReferences, referencesOfLinks } from "./read-references.ts";
import { ReferenceMemory } from "./reference-memory.ts";
import { namesOf, Targets } from "./targets.ts";

const LARGEST_SEARCHED = 100 * 1024 * 1024;
// Git's own test for a binary file is a zero in this many bytes.
const BINARY_PROBE = 8000;
const UNTRACKED = new Set(["untracked", "ignored"]);
// A page from `squad report` names every spec, and needs none of them.
const REPORT_PAGE = /^<!doctype html>\s*<!-- squad-report /;

/**
 * Everything in the project that points at one of `paths` (specs, and bundles' folders). Links and symlinks count
 * wherever they are. A bare path counts in a spec or a tracked file, so that a saved report does not hold all it lists.
 */
export async function findReferences(survey: Survey, paths: string[]): Promise<Reference[]> {
  if (paths.length === 0) return [];
  const wanted = new Set(paths);
  const direct = (await allReferences(survey)).filter(({ kind, to }) => kind !== "folder" && wanted.has(to));
  // A link to all of the specs, or to a folder from inside it, says nothing of any one of them.
  const toFolders = (await findFolderLinks(survey)).filter(
    ({ from, to }) => !isWithin(to, from) && !holdsRoot(survey, to),
  );
  const byFolder = groupBy(toFolders, ({ to }) => to);
  const throughFolders = (byFolder.size > 0 ? [...wanted] : []).flatMap((to) =>
    foldersAbove(to).flatMap((folder) => byFolder.get(folder)?.map((link) => ({ ...link, to })) ?? []),
  );
  return [...direct, ...throughFolders].sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
}

/** The links and symlinks to folders that hold specs and are no bundles. `to` is the folder. */
export async function findFolderLinks(survey: Survey): Promise<Reference[]> {
  return (await allReferences(survey)).filter(({ kind }) => kind === "folder");
}

/** Whether a folder is a folder of specs, or lies above one. */
export function holdsRoot({ roots }: Survey, folder: string): boolean {
  return roots.standing.some((root) => isWithin(folder, root));
}

const searches = new WeakMap<Survey, Promise<Reference[]>>();

function allReferences(survey: Survey): Promise<Reference[]> {
  const search = searches.get(survey) ?? searchProject(survey);
  searches.set(survey, search);
  return search;
}

async function searchProject(survey: Survey): Promise<Reference[]> {
  const { workspace, world, roots, statuses, bundles } = survey;
  // All specs are targets: a mention of one that stays must not be read as a mention of its bundle.
  const everything = [...survey.specs.map((spec) => spec.path), ...bundles.specs.keys()];
  const units = survey.specs.map(({ path }) => bundles.of(path) ?? path);
  const lookup = lookupOf({
    targets: new Targets(namesOf(everything, roots.aliases)),
    folders: new Set(
      [...new Set(units.map(folderOf))].flatMap((folder) => (folder ? [...foldersAbove(folder), folder] : [])),
    ),
    exists: survey.exists,
  });
  const inRoots = within([...roots.standing, ...roots.scanned]);
  const { files, symlinks } = world.contents();
  const outlines = await survey.outlinesIfLoaded();
  const mayName = namingTest(survey);
  const memory = await ReferenceMemory.open(survey, [everything, [...roots.aliases], files, symlinks]);
  const found: Reference[][] = symlinks.map((symlink) => symlinkReferences(survey, symlink, lookup));
  await visitEach(workspace, "Looking for references", files, (path) => {
    const isTracked = !UNTRACKED.has(gitStatusOf(path, statuses));
    const mentions = isTracked || (hasSpecName(path) && inRoots(path));
    if (isWithin(".beads", path) || !(mentions || isMarkdown(path))) return;
    const outline = outlines?.get(path);
    if (outline && !mayName(outline)) return void found.push(referencesOfLinks(path, outline, lookup, mentions));
    const read = (): Reference[] | null => {
      const text = readText(survey, path);
      return text === null ? null : readReferences(path, text, lookup, mentions, outline);
    };
    found.push(memory.referencesOf(path, mentions, read));
  });
  await memory.save();
  const repository = await workspace.repository();
  if (repository?.prefix) found.push(await fromRestOfRepository(survey, repository.prefix, everything));
  return found.flat();
}

/** Makes a test that is false only for a text that names no spec other than by a link, and so need not be read. */
function namingTest({ specs, bundles }: Survey): (outline: Outline) => boolean {
  // One text of all the paths is quicker to search than each in turn.
  const paths = specs.map(({ path }) => path).join("\n");
  const words = lastWordsOfPages(paths);
  // A bundle's name has no ending to go by, and a name could run into a link's path.
  if (bundles.specs.size > 0 || words === null || paths.includes("](")) return () => true;
  const known = new Set(words);
  return ({ pages, depends }) =>
    pages === null ||
    depends ||
    (pages !== "" &&
      pages
        .slice(0, -1)
        .split(" ")
        .some((word) => known.has(word)));
}

function symlinkReferences({ world }: Survey, from: string, { targets, folders }: Lookup): Reference[] {
  const reached = world.endsOfSymlink(from).flatMap((end) => (folders.has(end) ? end : targets.holding(end)));
  return Array.from(new Set(reached), (to) => ({ from, to, kind: folders.has(to) ? "folder" : "mention" }));
}

/** In a monorepo, a file outside the project has to name the project's folder. It is never rewritten. */
async function fromRestOfRepository(survey: Survey, prefix: string, paths: string[]): Promise<Reference[]> {
  const { workspace, world } = survey;
  const up = prefix.replace(/[^/]+/g, "..");
  const statuses = await world.statusesFromTop();
  const outside = statuses.filter(([path, status]) => status !== "untracked" && !path.startsWith(prefix));
  const targets = new Targets(paths.map((path) => [`${basename(prefix)}/${path}`, path]));
  const found: Reference[] = [];
  await visitEach(workspace, "Looking for references", outside, ([path]) => {
    if (path.split("/").includes(".beads")) return;
    const text = readText(survey, up + path) ?? "";
    const named = new Set(Array.from(targets.mentionsIn(text), ({ target }) => target));
    for (const to of named) found.push({ from: up + path, to, kind: "mention" });
  });
  return found;
}

/** Empty for what is not text, and for a report. Null if it cannot be read. */
function readText({ workspace, world }: Survey, path: string): string | null {
  try {
    const entry = world.inspect(path);
    if (!entry) return null;
    if (entry.kind !== "file" || (entry.content?.size ?? 0) > LARGEST_SEARCHED) return "";
    const bytes = world.read(path);
    if (REPORT_PAGE.test(bytes.toString("latin1", 0, 100))) return "";
    return isMarkdown(path) || isUtf16(bytes) || !bytes.subarray(0, BINARY_PROBE).includes(0) ? decode(bytes) : "";
  } catch (error) {
    if (!isAbsence(error)) workspace.warn(`${path} cannot be read, so it protects no spec that it names.`);
    return null;
  }
}
