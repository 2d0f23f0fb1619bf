import type { SpecMove } from "@squad/registry";
import { type ChangePlan, planId } from "@squad/undo";

export interface FailedFile {
  path: string;
  reason: string;
  message: string;
}

/** What every plan has, before it is applied and after. */
export interface SpecPlan {
  /** The same for the same changes to the same content. */
  planId: string;
  applied: boolean;
  /** What `squad undo` takes. Null until it is applied, and if nothing changed. */
  operation: string | null;
  /** Files that were left alone when it was applied. */
  failed: FailedFile[];
  /** What `apply` carries out. Its shape is not part of the API. */
  steps: unknown;
}

export interface Steps extends ChangePlan {
  /** For each item, the paths of the plan's rows that it stands for. */
  rows: string[][];
  /** Where the text of each spec that leaves its path lives on. */
  redirects: SpecMove[];
}

export function unapplied(steps: Steps): SpecPlan {
  return {
    planId: planId({ label: steps.label, items: steps.items }),
    applied: false,
    operation: null,
    failed: [],
    steps,
  };
}
