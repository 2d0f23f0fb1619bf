import {
  assessOwnSigns,
  decode,
  groupBy,
  isPutAway as liesInArchive,
  type Outline,
  type OwnAssessment,
  readOutline,
  tallyBoxes,
} from "@squad/formats/internal";
import type { SpecRecord } from "@squad/registry";
import { readScanned } from "../files.ts";
import type { Survey } from "../survey.ts";
import { layoutOf } from "../tidy/layout.ts";
import { visitEach } from "../workspace.ts";

export type OutlinedSpec = SpecRecord & { outline: Outline };

/** A bundle, or a spec on its own: what is finished and archived as one. */
export interface Work {
  path: string;
  isBundle: boolean;
  specs: OutlinedSpec[];
  /** What its own status, boxes and tool say. */
  own: OwnAssessment;
  archived: boolean;
  /** Its task boxes. A bundle's are in its task list: the boxes of a checklist beside it are not its work. */
  open: number;
  ticked: number;
}

const CACHE = "outline-3";

export async function loadWorks(survey: Survey): Promise<Work[]> {
  const units = groupBy(await outline(survey), ({ path }) => survey.bundles.of(path) ?? path);
  const layout = layoutOf(survey.workspace);
  return Array.from(units, ([path, specs]) => {
    const subject = { path, isBundle: !survey.spec(path), specs };
    const own = assessOwnSigns(subject, layout);
    const { open, ticked } = tallyBoxes(subject);
    return { ...subject, own, archived: own.verdict === "archived", open, ticked };
  });
}

/** Whether it lies in a folder of finished work, by Squad's name for that or another. */
export function isPutAway({ path, isBundle }: Pick<Work, "path" | "isBundle">): boolean {
  return liesInArchive(isBundle ? `${path}/` : path);
}

export function isFinished({ own }: Work): boolean {
  return own.finished;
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
export function isMeantToStay({ own }: Work): boolean {
  return own.evidence.some(({ signal }) => signal === "standing");
}
