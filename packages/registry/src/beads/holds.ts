import type { TaskHolds } from "../team-records.ts";
import type { Bead, BeadDependency } from "./bead.ts";

/** What a bead's fields, other than its status, say about when it may start. Undefined if they say nothing. */
export function holdsOf(bead: Bead): TaskHolds | undefined {
  const until = typeof bead.defer_until === "string" ? Date.parse(bead.defer_until) : Number.NaN;
  const anyChildOf = (bead.dependencies ?? []).filter(waitsForAnyChild).map((edge) => edge.depends_on_id);
  const holds = {
    ...(!Number.isNaN(until) && { until }),
    ...(bead.pinned === true && { pinned: true }),
    ...(bead.is_template === true && { template: true }),
    ...(anyChildOf.length > 0 && { anyChildOf }),
  };
  return Object.keys(holds).length > 0 ? holds : undefined;
}

function waitsForAnyChild({ type, metadata }: BeadDependency): boolean {
  if (type !== "waits-for") return false;
  try {
    return (typeof metadata === "string" ? JSON.parse(metadata) : metadata).gate === "any-children";
  } catch {
    // Beads, too, waits for all the children unless it can read otherwise.
    return false;
  }
}
