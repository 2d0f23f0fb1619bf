import { addTo } from "@squad/formats/internal";
import { isWithin } from "@squad/paths";
import type { Move } from "../archive/archive-steps.ts";
import { emptiedBy } from "../references/emptied-folders.ts";
import { findFolderLinks, holdsRoot } from "../references/find-references.ts";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";
import { type Hold, holdBy } from "./holds.ts";

/** Takes out of `moves` what the files that stay rely on, and gives the reason for each. */
export async function holdBack(
  survey: Survey,
  judged: Map<string, Judged>,
  moves: Map<string, Move>,
): Promise<Map<string, Hold>> {
  const holds = new Map<string, Hold>();
  if (moves.size === 0) return holds;
  const unitOf = (path: string): string => survey.bundles.of(path) ?? path;
  const pointedAt = new Map<string, Move[]>();
  for (const move of moves.values()) for (const { from } of move.incoming) addTo(pointedAt, unitOf(from), move);
  const unchecked = [...moves.values()];
  // What is held back may in turn hold what it points at.
  const keep = (path: string, hold: Hold): void => {
    moves.delete(path);
    holds.set(path, hold);
    for (const move of pointedAt.get(path) ?? []) unchecked.push(move);
  };
  // A link to all of the specs holds no one of them, and is not mended. It only needs the folder to be there.
  const toRoots = (await findFolderLinks(survey)).filter(
    ({ from, to }) => !isWithin(to, from) && holdsRoot(survey, to),
  );

  for (let before = -1; before < holds.size; ) {
    before = holds.size;
    for (const { work, to, incoming, removes } of unchecked) {
      if (!moves.has(work.path)) continue;
      const isLost = removes === true && to === work.path;
      const hold = incoming
        .filter(({ from }) => !(isLost ? moves.get(unitOf(from))?.removes : moves.has(unitOf(from))))
        .map((reference) => holdBy(reference, judged.get(unitOf(reference.from)), isLost))
        .find(Boolean);
      if (hold) keep(work.path, hold);
    }
    unchecked.length = 0;
    const linked = new Map(
      toRoots.filter(({ from }) => !moves.get(unitOf(from))?.removes).map(({ from, to }) => [to, from]),
    );
    for (const [folder, from] of linked) {
      const first = firstToEmpty(survey, folder, moves);
      if (first)
        keep(first, { signal: "named", detail: `${from} leads to ${folder}/, which would be empty without it.` });
    }
  }
  return holds;
}

/** The first of the moves that together leave a folder with nothing, if they do. */
function firstToEmpty(survey: Survey, folder: string, moves: Map<string, Move>): string | undefined {
  for (const { to, removes } of moves.values()) if (!removes && isWithin(folder, to)) return undefined;
  return emptiedBy(survey, folder, (path) => moves.has(path))?.sort()[0];
}
