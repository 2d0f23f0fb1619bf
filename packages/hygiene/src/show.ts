import { decode, readSpec } from "@squad/formats/internal";
import { describeSpecs, type SpecRow } from "./describe.ts";
import { readScanned } from "./files.ts";
import { HygieneError } from "./hygiene-error.ts";
import { findReferences } from "./references/find-references.ts";
import type { LinkedTasks } from "./references/linked-tasks.ts";
import type { Survey } from "./survey.ts";

export interface SpecDetails extends SpecRow {
  /** The files that it declares. Empty means unknown. */
  files: string[];
  /** The files that link to it, or name its path or its bundle's. */
  referencedBy: string[];
}

export async function showSpec(survey: Survey, path: string, linked: LinkedTasks): Promise<SpecDetails> {
  const spec = survey.spec(path);
  const [row] = await describeSpecs(survey, spec ? [spec] : [], linked);
  if (!spec || !row) {
    const inside = survey.specs.find((each) => each.path.startsWith(`${path}/`));
    const fix = inside ? `Name one of the specs in it, such as ${inside.path}.` : 'See "squad spec list".';
    throw new HygieneError("no-such-spec", `${path || "."} is not a spec. ${fix}`);
  }
  const references = await findReferences(survey, row.bundle ? [path, row.bundle] : [path]);
  return {
    ...row,
    files: readSpec(decode(readScanned(survey.workspace.root, spec))).files,
    referencedBy: [...new Set(references.map(({ from }) => from))].filter((from) => from !== path),
  };
}
