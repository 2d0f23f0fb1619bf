import type { Convention } from "./convention.ts";

/** Loose specs and dated plans, as superpowers, Compound Engineering and many people write them. */
export const plans: Convention = {
  name: "plans",
  roots: ["docs/specs", "docs/specifications", "docs/plans", "docs/superpowers"],
  work: /(^|\/)([._]?(plans?|brainstorms|todos|stories|prps)|exec-plans|implementation-plans|superpowers\/specs)\//i,
  records: /(^|\/)docs\/solutions\//i,
};
