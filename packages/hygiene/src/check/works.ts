import { DONE_FOLDER, decode, groupBy, type Outline, readOutline } from "@squad/formats/internal";
import type { SpecRecord } from "@squad/registry";
import { isTaskList } from "../bundles.ts";
import { readScanned } from "../files.ts";
import { isStanding } from "../protection/reasons.ts";
import type { Survey } from "../survey.ts";
import { visitEach } from "../workspace.ts";

export type OutlinedSpec = SpecRecord & { outline: Outline };

/** A bundle, or a spec on its own: what is finished and archived as one. */
export interface Work {
  path: string;
  isBundle: boolean;
  specs: OutlinedSpec[];
  archived: boolean;
  /** Its task boxes. A bundle's are in its task list: the boxes of a checklist beside it are not its work. */
  open: number;
  ticked: number;
}

const CACHE = "outline-2";
const ON_SHELF = new RegExp(`(^|/)${DONE_FOLDER}/`, "i");

export async function loadWorks(survey: Survey): Promise<Work[]> {
  const units = groupBy(await outline(survey), ({ path }) => survey.bundles.of(path) ?? path);
  return Array.from(units, ([path, specs]) => {
    const isBundle = !survey.spec(path);
    const lists = specs.filter((spec) => !isBundle || isTaskList(spec.path));
    return {
      path,
      isBundle,
      specs,
      archived: isPutAway({ path, isBundle }) || specs.every((spec) => spec.lifecycle === "completed"),
      open: lists.reduce((sum, spec) => sum + spec.outline.open, 0),
      ticked: lists.reduce((sum, spec) => sum + spec.outline.ticked, 0),
    };
  });
}

/** Whether it lies in a folder of finished work, by Squad's name for that or another. */
export function isPutAway({ path, isBundle }: Pick<Work, "path" | "isBundle">): boolean {
  return ON_SHELF.test(isBundle ? `${path}/` : path);
}

export function isFinished({ open, ticked }: Work): boolean {
  return ticked > 0 && open === 0;
}

/** Parsing Markdown is the costliest step of all, so each text is parsed once and its outline stored. */
async function outline({ workspace, specs }: Survey): Promise<OutlinedSpec[]> {
  const stored = await workspace.store.readCache(CACHE);
  const added = new Map<string, string>();
  const outlined: OutlinedSpec[] = [];
  await visitEach(workspace, "Parsing specs", specs, (spec) => {
    const known = stored.get(spec.textHash) ?? added.get(spec.textHash);
    const parsed: Outline = known ? JSON.parse(known) : readOutline(decode(readScanned(workspace.root, spec)));
    if (!known) added.set(spec.textHash, JSON.stringify(parsed));
    outlined.push({ ...spec, outline: parsed });
  });
  if (added.size > 0) {
    const inUse = new Set((await workspace.store.records()).map((record) => record.textHash));
    await workspace.store.writeCache(
      CACHE,
      added,
      [...stored.keys()].filter((hash) => !inUse.has(hash)),
    );
  }
  return outlined;
}

/** The file that a finding about the whole of it is shown on. */
export function mainSpecOf({ path, specs }: Work): string {
  const main = specs.find((spec) => /^\/(spec|requirements|proposal)\.\w+$/i.test(spec.path.slice(path.length)));
  return (main ?? specs[0])?.path ?? path;
}

/** A record, index or template is never done with, whatever its boxes say. */
export function isMeantToStay(work: Work): boolean {
  return isStanding(work.isBundle ? `${work.path}/` : work.path) || work.specs.some((spec) => spec.outline.keep);
}
