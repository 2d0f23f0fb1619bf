import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decode, hasSpecName, isMarkdown, isUtf16 } from "@squad/formats/internal";
import { type Repository, readStatus } from "@squad/git";
import { compareText, isWithin, projectPath } from "@squad/paths";
import { isAbsence } from "../files.ts";
import { within } from "../scan/roots.ts";
import { gitStatusOf } from "../scan/scan.ts";
import { walk } from "../scan/walk.ts";
import type { Survey } from "../survey.ts";
import { visitEach, type Workspace } from "../workspace.ts";
import { type Lookup, type Reference, readReferences } from "./read-references.ts";
import { namesOf, Targets } from "./targets.ts";

const LARGEST_SEARCHED = 100 * 1024 * 1024;
// Git's own test for a binary file is a zero in this many bytes.
const BINARY_PROBE = 8000;
// A page from `squad report` names every spec, and needs none of them.
const REPORT_PAGE = /^<!doctype html>\s*<!-- squad-report /;

/**
 * Everything in the project that points at one of `paths` (specs, and bundles' folders). Links and symlinks count
 * wherever they are. A bare path counts in a spec or a tracked file, so that a saved report does not hold all it lists.
 */
export async function findReferences(survey: Survey, paths: string[]): Promise<Reference[]> {
  if (paths.length === 0) return [];
  const { workspace, roots, statuses } = survey;
  const { root } = workspace;
  // All specs are targets: a mention of one that stays must not be read as a mention of its bundle.
  const everything = [...survey.specs.map((spec) => spec.path), ...survey.bundles.specs.keys()];
  const targets = new Targets(namesOf(everything, roots.aliases));
  const lookup: Lookup = { targets, exists: survey.exists };
  const inRoots = within([...roots.standing, ...roots.scanned]);
  const { files, symlinks } = walk(workspace, [""], (cause) =>
    workspace.warn(`${cause} Nothing in it protects a spec.`),
  );
  const found: Reference[][] = symlinks.map((symlink) => symlinkReferences(root, symlink, targets));
  await visitEach(workspace, "Looking for references", files, (path) => {
    const isTracked = !["untracked", "ignored"].includes(gitStatusOf(path, statuses));
    const mentions = isTracked || (hasSpecName(path) && inRoots(path));
    if (isWithin(".beads", path) || !(mentions || isMarkdown(path))) return;
    found.push(readReferences(path, readText(workspace, path), lookup, mentions));
  });
  const repository = await workspace.repository();
  if (repository?.prefix) found.push(await fromRestOfRepository(workspace, repository, everything));
  const wanted = new Set(paths);
  return found
    .flat()
    .filter(({ to }) => wanted.has(to))
    .sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
}

function symlinkReferences(root: string, from: string, targets: Targets): Reference[] {
  const symlink = join(root, from);
  const ends = [
    resolve(dirname(symlink), readlinkSync(symlink)),
    ...(existsSync(symlink) ? [realpathSync(symlink)] : []),
  ];
  const reached = ends.flatMap((end) => targets.holding(projectPath(root, end) ?? ""));
  return Array.from(new Set(reached), (to) => ({ from, to, kind: "mention" }));
}

/** In a monorepo, a file outside the project has to name the project's folder. It is never rewritten. */
async function fromRestOfRepository(
  workspace: Workspace,
  repository: Repository,
  paths: string[],
): Promise<Reference[]> {
  const { prefix } = repository;
  const up = prefix.replace(/[^/]+/g, "..");
  const statuses = await readStatus({ ...repository, folder: join(workspace.root, up), prefix: "" });
  const outside = [...statuses].filter(([path, status]) => status !== "untracked" && !path.startsWith(prefix));
  const targets = new Targets(paths.map((path) => [`${basename(prefix)}/${path}`, path]));
  const found: Reference[] = [];
  await visitEach(workspace, "Looking for references", outside, ([path]) => {
    if (path.split("/").includes(".beads")) return;
    const named = new Set(Array.from(targets.mentionsIn(readText(workspace, up + path)), ({ target }) => target));
    for (const to of named) found.push({ from: up + path, to, kind: "mention" });
  });
  return found;
}

/** Empty for what is not text, and for a report. */
function readText({ root, warn }: Workspace, path: string): string {
  try {
    const stats = lstatSync(join(root, path));
    if (!stats.isFile() || stats.size > LARGEST_SEARCHED) return "";
    const bytes = readFileSync(join(root, path));
    if (REPORT_PAGE.test(bytes.toString("latin1", 0, 100))) return "";
    return isMarkdown(path) || isUtf16(bytes) || !bytes.subarray(0, BINARY_PROBE).includes(0) ? decode(bytes) : "";
  } catch (error) {
    if (!isAbsence(error)) warn(`${path} cannot be read, so it protects no spec that it names.`);
    return "";
  }
}
