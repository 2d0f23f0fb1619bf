import { groupBy } from "@squad/formats/internal";
import { loadWorks, type Work } from "../check/works.ts";
import { HygieneError } from "../hygiene-error.ts";
import { type SpecPlan, unapplied } from "../plan.ts";
import { findReferences } from "../references/find-references.ts";
import type { Survey } from "../survey.ts";
import { archiveSteps, type Move } from "./archive-steps.ts";
import { archivePath, chooseWorks, obstacleTo, type Unarchivable } from "./choose-moves.ts";

export interface ArchivePlan extends SpecPlan {
  /** Specs, and bundles' folders. `to` is `path` for one that lies in an archive and only lacks its date. */
  move: { path: string; to: string }[];
  /** The files that stay, and whose links or `depends-on` are mended. */
  mend: { path: string }[];
  /** Files that name a moved path in some other way than a link. They are left as they are. */
  mentions: { path: string; of: string }[];
  /** What is finished and cannot be archived. */
  skipped: Unarchivable[];
  /** With `finished`: what stays because it is nearly done, or because its signs disagree. Name it to archive it. */
  doubtful: { path: string; message: string }[];
}

/** Archives all at or under `paths`, or with `finished` what is finished there (default: anywhere). */
export async function planArchive(survey: Survey, paths: string[], finished: boolean): Promise<ArchivePlan> {
  const all = await loadWorks(survey);
  const works = chooseWorks(survey, all, paths, finished);
  const partsOf = (work: Work): string[] => [...new Set([work.path, ...work.specs.map((spec) => spec.path)])];
  const references = groupBy(await findReferences(survey, works.flatMap(partsOf)), ({ to }) => to);
  const moves: Move[] = [];
  const skipped: Unarchivable[] = [];
  const taken = new Set<string>();
  for (const work of works) {
    const to = archivePath(survey, work.path);
    const incoming = partsOf(work).flatMap((path) => references.get(path) ?? []);
    const obstacle = obstacleTo(survey, work, to, incoming, taken);
    if (obstacle) skipped.push(obstacle);
    else if (to !== work.path || work.specs.some((spec) => spec.lifecycle !== "completed"))
      moves.push({ work, to, incoming });
    taken.add(to.toLowerCase());
  }
  if (!finished && skipped.length > 0) {
    throw new HygieneError(
      "cannot-archive",
      skipped.map(({ path, message }) => `${path} cannot be archived. ${message}`).join("\n"),
    );
  }
  await warnIfIgnored(survey, moves);
  const dependent = all.flatMap(({ specs }) => specs.flatMap(({ path, outline }) => (outline.depends ? path : [])));
  const { steps, mend, mentions } = archiveSteps(survey, moves, dependent);
  return {
    ...unapplied(steps),
    move: moves.map(({ work, to }) => ({ path: work.path, to })),
    mend,
    mentions,
    skipped,
    doubtful: finished ? findDoubtful(chooseWorks(survey, all, paths, false)) : [],
  };
}

export async function warnIfIgnored({ workspace, world }: Survey, moves: Move[]): Promise<void> {
  const tracked = moves.filter(({ work }) => work.specs.some(({ gitStatus }) => gitStatus !== "ignored"));
  for (const [path, { source }] of await world.ignored(tracked.map(({ to }) => to))) {
    workspace.warn(`${source} ignores ${path}. Keep it in git with "git add --force".`);
  }
}

function findDoubtful(works: Work[]): ArchivePlan["doubtful"] {
  return works.flatMap(({ path, own }) => {
    const { open, ticked } = own;
    if (own.closed || own.standing) return [];
    if (own.nearlyDone)
      return {
        path,
        message: `It is nearly done: ${ticked} of ${open + ticked} boxes are ticked, and only chores are left.`,
      };
    return own.underWay && ticked > 0 && open === 0
      ? { path, message: "Every box is ticked, but it says that it is under way." }
      : [];
  });
}
