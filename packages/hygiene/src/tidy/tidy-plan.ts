import type { SpecPlan } from "../plan.ts";
import type { TaskLink } from "../references/linked-tasks.ts";
import type { AssessedSpec } from "./assess-project.ts";

export interface AssessOptions {
  /** Only these files and folders: absolute, or from the root. Default: those that the specs were opened with, or all. */
  paths?: string[] | undefined;
  /** The tasks that may be linked to specs. Default: none. */
  links?: TaskLink[] | "none" | undefined;
}

export interface TidyOptions extends AssessOptions {
  /** What changed more lately than this stays. A duration, or milliseconds; 0 keeps nothing for being new. Default: "7d". */
  olderThan?: string | number | undefined;
  /** Other verdicts to act on. */
  include?: "abandoned"[] | undefined;
  /** Removes what would be archived. */
  delete?: boolean | undefined;
  /** The paths of items to leave alone. */
  except?: string[] | undefined;
}

/** `own-tool` is for what its own tool must archive. */
export type TidyAction = "keep" | "archive" | "remove" | "own-tool";

export interface TidyItem extends AssessedSpec {
  action: TidyAction;
  /** Where it is archived. Null for any other action. */
  to: string | null;
  /** For `own-tool`, what to run. */
  command?: string;
  /** For a spare copy, the one that stays. */
  copyOf?: string;
  /** Why it is kept although it could go. This is in `evidence` too. */
  held?: string;
}

export interface TidyPlan extends SpecPlan {
  /** Every file and bundle that was judged, by path, and the orphaned progress files. */
  items: TidyItem[];
  /** The files that stay, and whose links are mended. */
  mend: { path: string }[];
  /** Files that name a moved path in some other way than a link. They are left as they are. */
  mentions: { path: string; of: string }[];
}

export function isTidyPlan(plan: SpecPlan): plan is TidyPlan {
  return Array.isArray((plan as TidyPlan | undefined)?.items);
}
