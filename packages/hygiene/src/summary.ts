import * as v from "valibot";
import { planCleanup } from "./cleanup/plan-cleanup.ts";
import { previewDuplicateFix } from "./fix/plan-fix.ts";
import { measureStaleness } from "./history/staleness.ts";
import { measureVolatility } from "./history/volatility.ts";
import { LinksSchema, linkTasks, type TaskLink } from "./references/linked-tasks.ts";
import { validate } from "./settings.ts";
import type { Survey } from "./survey.ts";

const OLD = "90d";

/** The specs in a few numbers. */
export interface SpecSummary {
  specs: number;
  /** How many are up to 7, 30 and 90 days old, and older. */
  ages: { fresh: number; aging: number; stale: number; ancient: number };
  /** Groups of identical specs, pairs of near copies, and the copies that a fix would remove. */
  duplicates: { identical: number; similar: number; removable: number };
  /** What a cleanup would remove and keep. Null if the tasks are unknown. */
  cleanup: { olderThan: string; removable: number; protected: number } | null;
  volatility: { high: number; medium: number; low: number; stable: number };
}

export async function summarize(survey: Survey, given: TaskLink[] | "none" | "unknown"): Promise<SpecSummary> {
  const { links } = validate(v.object({ links: LinksSchema }), { links: given === "unknown" ? "none" : given });
  const fix = await previewDuplicateFix(survey);
  const { fresh, aging, stale, ancient } = (await measureStaleness(survey)).buckets;
  const specs = await measureVolatility(
    survey,
    await linkTasks(survey, links),
    survey.workspace.settings.volatility.window,
  );
  const volatility = { high: 0, medium: 0, low: 0, stable: 0 };
  for (const { level } of specs) volatility[level]++;
  const cleanup = given === "unknown" ? null : await planCleanup(survey, { olderThan: OLD, links });
  return {
    specs: specs.length,
    ages: { fresh: fresh.length, aging: aging.length, stale: stale.length, ancient: ancient.length },
    duplicates: { identical: fix.identical.length, similar: fix.similar.length, removable: fix.remove.length },
    cleanup: cleanup && { olderThan: OLD, removable: cleanup.remove.length, protected: cleanup.protected.length },
    volatility,
  };
}
