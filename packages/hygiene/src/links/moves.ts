import { addTo, groupBy, memoize } from "@squad/formats/internal";
import { foldersAbove } from "@squad/paths";
import { allRoots } from "../scan/roots.ts";
import type { Survey } from "../survey.ts";

export interface KnownMoves {
  /** Every place that exists and that a file or folder which is gone has moved to. */
  after(path: string): string[];
  /** Every path that a file has had. */
  before(path: string): string[];
}

/** The moves that git, a scan or Squad's own commands saw. `wanted` are the paths that will be asked about. */
export async function loadMoves(survey: Survey, wanted: string[]): Promise<KnownMoves> {
  const { world, exists } = survey;
  const inProject = wanted.filter((path) => path && !path.startsWith("..") && !path.includes("\0"));
  const { renames } = await survey.past.of([...allRoots(survey.roots), ...inProject]);
  const { staged, scanned, redirected } = await world.moves();
  const steps = [...renames, ...staged, ...scanned, ...redirected];
  const [forwards, backwards] = [groupBy(steps, ([from]) => from), groupBy(steps, ([, to]) => to)];
  const under = new Map<string, string[]>();
  for (const from of forwards.keys()) for (const folder of foldersAbove(from)) addTo(under, folder, from);

  const fileAfter = (start: string): string[] => {
    const reached = new Set([start]);
    for (const path of reached) if (!exists(path)) for (const [, to] of forwards.get(path) ?? []) reached.add(to);
    return [...reached].filter(exists);
  };
  const folderAfter = (folder: string): string[] => {
    const homes = (under.get(folder) ?? []).flatMap((from) => {
      const below = from.slice(folder.length);
      return fileAfter(from).flatMap((to) => (to.endsWith(below) ? to.slice(0, -below.length) : []));
    });
    return [...new Set(homes)];
  };
  return {
    after: memoize((path) => (forwards.has(path) ? fileAfter(path) : folderAfter(path))),
    before: memoize((start) => {
      const reached = new Set([start]);
      for (const path of reached) for (const [from] of backwards.get(path) ?? []) reached.add(from);
      return [...reached].slice(1);
    }),
  };
}
