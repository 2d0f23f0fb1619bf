import { addTo, canonicalBytes, groupBy, hasSpecName } from "@squad/formats/internal";
import { readCommittedFile } from "@squad/git";
import { nameOf } from "@squad/paths";
import { sha256 } from "../files.ts";
import type { Survey } from "../survey.ts";

/**
 * Paths that are gone, each with the spec or bundle that it has become: by a fix, an archiving, or a move that the
 * registry or git saw. `named` is all the text that might use one.
 */
export async function formerPaths(survey: Survey, named: string): Promise<[string, string][]> {
  const { staged, scanned, redirected } = await survey.world.moves();
  const steps = new Map<string, string[]>();
  const known = [...redirected, ...scanned, ...(await survey.history()).renames, ...staged];
  for (const [from, to] of known) addTo(steps, from, to);
  for (const [from, to] of await movedUnseen(survey, (path) => !steps.has(path) && named.includes(nameOf(path)))) {
    addTo(steps, from, to);
  }

  const isGone = (path: string): boolean => !survey.exists(path);
  const former = new Map<string, [string, string]>();
  for (const from of [...steps.keys()].filter(isGone)) {
    const reached = new Set([from]);
    for (const path of reached) if (isGone(path)) for (const next of steps.get(path) ?? []) reached.add(next);
    for (const to of [...reached].filter((path) => survey.spec(path))) {
      former.set(`${from}\0${to}`, [from, to]);
      const bundle = survey.bundles.of(to);
      const inside = to.slice(bundle?.length ?? 0);
      const folder = from.slice(0, -inside.length);
      if (bundle && from.endsWith(inside) && isGone(folder)) former.set(`${folder}\0${bundle}`, [folder, bundle]);
    }
  }
  return [...former.values()];
}

/** A plain `mv` before the first scan leaves one trace: a committed file is gone, and a spec has its text. */
async function movedUnseen(survey: Survey, matters: (path: string) => boolean): Promise<[string, string][]> {
  const repository = await survey.workspace.repository();
  const byText = groupBy(survey.specs, (spec) => spec.textHash);
  const moves: [string, string][] = [];
  for (const [path, status] of survey.statuses ?? []) {
    if (status !== "modified" || !hasSpecName(path) || survey.spec(path) || !matters(path)) continue;
    const bytes = repository && (await readCommittedFile(repository, path));
    for (const spec of (bytes && byText.get(sha256(canonicalBytes(bytes)))) ?? []) {
      if (spec.gitStatus !== "tracked") moves.push([path, spec.path]);
    }
  }
  return moves;
}
