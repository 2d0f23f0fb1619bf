import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

/** Loose specs and dated plans, as superpowers, Compound Engineering and many people write them. */
export const plans: Convention = {
  name: "plans",
  roots: ["docs/specs", "docs/specifications", "docs/plans", "docs/superpowers"],
  // A plan with a file for each phase, in a folder that is named by its day and time.
  bundles: new RegExp(`(^|/)plans/(${DONE_FOLDER}/)?\\d{6,8}-\\d{4}-[^/]+$`, "i"),
  work: /(^|\/)([._]?(plans?|brainstorms|todos|stories|prps)|exec-plans|implementation-plans|superpowers\/specs)\//i,
  records: /(^|\/)docs\/solutions\//i,
};
