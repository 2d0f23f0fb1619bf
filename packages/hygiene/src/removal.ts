import type { PlanItem } from "@squad/undo";
import type { Survey } from "./survey.ts";

/** Removes a spec, or a bundle's whole folder, as long as it holds what the scan saw. */
export function removal(survey: Survey, path: string): Required<PlanItem> {
  const spec = survey.spec(path);
  if (spec) return { changes: [{ kind: "remove", path, expect: spec.sha256 }], reliesOn: [] };
  const specs = (survey.bundles.specs.get(path) ?? []).flatMap((each) => survey.spec(each) ?? []);
  return {
    changes: [{ kind: "remove", path, expect: survey.world.fingerprint(path) ?? "" }],
    reliesOn: specs.map((each) => ({ path: each.path, expect: each.sha256 })),
  };
}
