import type { Convention } from "./convention.ts";

/** Loose specs and dated plans under `docs/`, as superpowers and many people write them. */
export const plans: Convention = {
  roots: ["docs/specs", "docs/specifications", "docs/plans", "docs/superpowers"],
};
