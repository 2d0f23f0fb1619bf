import { asUtf8, canonicalBytes } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import { readScanned, sha256 } from "../files.ts";
import type { Survey } from "../survey.ts";
import { visitEach } from "../workspace.ts";
import { compactSet, ReusableSet } from "./compact-set.ts";
import { exactSet, jaccard } from "./exact-set.ts";

export interface Resemblance {
  path: string;
  title: string;
  similarity: number;
}

/** The specs that are at least `threshold` like a text, most similar first. */
export async function resembling(survey: Survey, text: string, threshold: number): Promise<Resemblance[]> {
  const draft = Buffer.from(text);
  const textHash = sha256(canonicalBytes(draft));
  const [exact, compact] = [exactSet(draft), compactSet(draft)];
  const members = new ReusableSet();
  members.fill(compact);
  const scoreOf = (bytes: Buffer): number => {
    const shared = compactSet(bytes).reduce((sum, hash) => sum + Number(members.has(hash)), 0);
    return shared >= 0.99 * threshold * compact.length ? jaccard(exact, exactSet(bytes)) : 0;
  };
  const found: Resemblance[] = [];
  await visitEach(survey.workspace, "Comparing specs", survey.specs, (spec) => {
    const similarity = spec.textHash === textHash ? 1 : scoreOf(asUtf8(readScanned(survey.workspace.root, spec)));
    if (similarity >= threshold) found.push({ path: spec.path, title: survey.titleOf(spec), similarity });
  });
  return found.sort((a, b) => b.similarity - a.similarity || byPath(a, b));
}
