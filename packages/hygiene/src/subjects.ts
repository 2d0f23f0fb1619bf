import type { Subject } from "@squad/formats/internal";
import type { OutlinedSpec } from "./outlines/outline-loader.ts";
import type { Survey } from "./survey.ts";

export interface OutlinedSubject extends Subject {
  specs: OutlinedSpec[];
}

/** Each bundle, and each spec that is in none, in the order of their specs. */
export async function loadSubjects(survey: Survey): Promise<OutlinedSubject[]> {
  const { bundles } = survey;
  const subjects: OutlinedSubject[] = [];
  for (const spec of await survey.outlines()) {
    const bundle = bundles.of(spec.path);
    const last = subjects.at(-1);
    // Specs are sorted by path, so those of one folder follow each other.
    if (last?.path === bundle) last.specs.push(spec);
    else subjects.push({ path: bundle ?? spec.path, isBundle: bundle !== null, specs: [spec] });
  }
  return subjects;
}
