import {
  assessOwnSigns,
  groupBy,
  isPutAway as liesInArchive,
  type OwnAssessment,
  tallyBoxes,
} from "@squad/formats/internal";
import type { OutlinedSpec } from "../outlines/outline-loader.ts";
import type { Survey } from "../survey.ts";
import { layoutOf } from "../tidy/layout.ts";

export type { OutlinedSpec };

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

export async function loadWorks(survey: Survey): Promise<Work[]> {
  const units = groupBy(await survey.outlines(), ({ path }) => survey.bundles.of(path) ?? path);
  const layout = layoutOf(survey);
  return Array.from(units, ([path, specs]) => {
    const subject = { path, isBundle: !survey.spec(path), specs };
    const own = assessOwnSigns(subject, layout);
    const { open, ticked } = tallyBoxes(subject);
    return { path, isBundle: subject.isBundle, specs, own, archived: own.verdict === "archived", open, ticked };
  });
}

/** Whether it lies in a folder of finished work, by Squad's name for that or another. */
export function isPutAway({ path, isBundle }: Pick<Work, "path" | "isBundle">): boolean {
  return liesInArchive(isBundle ? `${path}/` : path);
}

export function isFinished({ own }: Work): boolean {
  return own.finished;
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
