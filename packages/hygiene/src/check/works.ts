import { assessOwnSigns, isPutAway as liesInArchive, type OwnAssessment } from "@squad/formats/internal";
import { loadSubjects, type OutlinedSubject } from "../subjects.ts";
import type { Survey } from "../survey.ts";
import { layoutOf } from "../tidy/layout.ts";

/** A bundle, or a spec on its own: what is finished and archived as one. */
export interface Work extends OutlinedSubject {
  /** What its own status, boxes and tool say. */
  own: OwnAssessment;
}

export async function loadWorks(survey: Survey): Promise<Work[]> {
  const layout = layoutOf(survey);
  return (await loadSubjects(survey)).map((subject) => {
    const { path, isBundle, specs } = subject;
    return { path, isBundle, specs, own: assessOwnSigns(subject, layout) };
  });
}

/** Whether it lies in a folder of finished work, by Squad's name for that or another. */
export function isPutAway({ path, isBundle }: Pick<Work, "path" | "isBundle">): boolean {
  return liesInArchive(isBundle ? `${path}/` : path);
}

/** The file that a finding about the whole of it is shown on. */
export function mainSpecOf({ path, isBundle, specs }: Work): string {
  if (!isBundle) return path;
  const main = specs.find((spec) => /^\/(spec|requirements|proposal)\.\w+$/i.test(spec.path.slice(path.length)));
  return (main ?? specs[0])?.path ?? path;
}
