import type { CleanupOptions, CleanupPlan, Specs } from "@squad/hygiene";
import type { SpecStore } from "@squad/registry";
import { type Context, once } from "../context.ts";

/** The specs with the project's config and tasks filled in. Closing the project closes them. */
export interface ProjectSpecs extends Omit<Specs, "planCleanup" | "close"> {
  /**
   * Refuses if the project has tasks that cannot be read, unless `linked` is among `unprotect`. With a beads export
   * that is missing or out of date it gives the plan, and `apply` refuses.
   */
  planCleanup(options: Omit<CleanupOptions, "links">): Promise<CleanupPlan>;
}

export interface SpecPart {
  /** `paths` are absolute, or from the project root. Default: the project's folders of specs. */
  specs(options?: { paths?: string[] | undefined }): Promise<ProjectSpecs>;
}

export function specPart(context: Context): SpecPart {
  const store = once(async (): Promise<SpecStore> => (await import("./open-specs.ts")).openStore(context));
  return {
    specs: async ({ paths } = {}) => (await import("./open-specs.ts")).openProjectSpecs(context, paths, store),
  };
}
