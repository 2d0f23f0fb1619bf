import { hasSpecName, isArchived, ownArchiveCommand } from "@squad/formats/internal";
import { folderOf, inFolder, isWithin, nameOf } from "@squad/paths";
import { isPutAway, type Work } from "../check/works.ts";
import { compileGlob } from "../protection/globs.ts";
import type { Reference } from "../references/read-references.ts";
import { canRewrite } from "../references/rewrite.ts";
import type { Survey } from "../survey.ts";

export interface Unarchivable {
  path: string;
  reason: "own-tool" | "exists" | "pinned" | "symlink" | "unknown-encoding";
  message: string;
}

/** The works at or under `paths`, or with `finished`, those of them that are done with. */
export function chooseWorks(survey: Survey, works: Work[], paths: string[], finished: boolean): Work[] {
  const patterns = survey.workspace.settings.protect.map(compileGlob);
  const isProtected = (work: Work): boolean =>
    [work, ...work.specs].some(({ path }) => patterns.some((matches) => matches(path)));
  return works.filter((work) => {
    if (paths.length > 0 && !paths.some((path) => isWithin(path, work.path) || isWithin(work.path, path))) return false;
    if (!finished) return true;
    const isOpenChange = work.isBundle && ownArchiveCommand(work.path) !== null;
    return work.own.finished && !isPutAway(work) && (isOpenChange || !work.own.standing) && !isProtected(work);
  });
}

/**
 * `specs/active/auth/login.md` goes to `specs/archive/auth/login.md`, and a file at the project's top to `specs.archive`.
 * What is in an archive stays where it is.
 */
export function archivePath({ roots, workspace }: Survey, path: string): string {
  if (isArchived(path)) return path;
  const root = roots.standing
    .filter((folder) => isWithin(folder, folderOf(path)))
    .sort()
    .at(-1);
  if (root === undefined && folderOf(path) === "") return inFolder(workspace.settings.archive, path);
  const stages = workspace.settings.keepOrder.map((name) => name.toLowerCase());
  const isStage = (name: string): boolean => [...stages, "active"].includes(name.toLowerCase());
  const top = root ?? (isStage(nameOf(folderOf(path))) ? folderOf(folderOf(path)) : folderOf(path));
  const below = path.slice(top.length).split("/").filter(Boolean);
  return inFolder(top, ["archive", ...below.slice(below.length > 1 && isStage(below[0] ?? "") ? 1 : 0)].join("/"));
}

/** `incoming` are the references to it, and `taken` the places that other moves of the plan fill. */
export function obstacleTo(
  survey: Survey,
  work: Pick<Work, "path" | "isBundle" | "specs">,
  to: string,
  incoming: Reference[],
  taken: Set<string>,
): Unarchivable | null {
  const { world } = survey;
  const { path } = work;
  const command = ownArchiveCommand(path);
  if (command)
    return {
      path,
      reason: "own-tool",
      message: `Its tool also merges it into the living specs. Run: ${command} ${nameOf(path)}`,
    };
  if (to === path) return null;
  const detour = survey.fileInTheWayOf(folderOf(to));
  if (detour) return { path, reason: "exists", message: `${detour} is a file or a symlink. Rename it first.` };
  if (taken.has(to.toLowerCase()) || survey.spelling(to) !== null)
    return { path, reason: "exists", message: `${to} is taken. Rename one of them first.` };
  const files = work.isBundle ? world.filesOf(path) : [];
  const foreign = files.find(
    (file) =>
      file.foreign || (hasSpecName(file.path) && !survey.spec(file.path) && world.inspect(file.path)?.kind === "file"),
  );
  if (foreign)
    return {
      path,
      reason: "pinned",
      message: `It holds ${foreign.path}, which Squad does not read. Move that out first.`,
    };
  const symlink = [...files.map((file) => file.path), ...incoming.map(({ from }) => from)].find(
    (each) => world.inspect(each)?.kind === "symlink",
  );
  if (symlink) return { path, reason: "symlink", message: `The symlink ${symlink} could break. Move it by hand.` };
  const linking = [
    ...work.specs.filter(({ outline }) => outline.garbled && outline.links.length > 0).map((spec) => spec.path),
    ...incoming.filter(({ kind }) => kind === "link").map(({ from }) => from),
  ];
  const undecodable = linking.find((each) => !canRewrite(world, each));
  return undecodable
    ? { path, reason: "unknown-encoding", message: `The links in ${undecodable} cannot be mended. Save it as UTF-8.` }
    : null;
}
