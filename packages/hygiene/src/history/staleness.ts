import { memoize } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import { wholeDays } from "../duration.ts";
import type { Survey } from "../survey.ts";

export interface AgedSpec {
  path: string;
  /** Whole days since it changed. A bundle is as old as its newest file. */
  ageDays: number;
}

export interface Staleness {
  /** Up to 7, 30 and 90 days, and older. Each is oldest first. */
  buckets: { fresh: AgedSpec[]; aging: AgedSpec[]; stale: AgedSpec[]; ancient: AgedSpec[] };
}

export async function measureStaleness(survey: Survey): Promise<Staleness> {
  const changedAt = await survey.dates();
  const newestIn = memoize((bundle: string) =>
    survey.world.filesOf(bundle).reduce((newest, file) => Math.max(newest, changedAt(file)), 0),
  );
  const aged = survey.specs
    .map((spec) => {
      const bundle = survey.bundles.of(spec.path);
      return { path: spec.path, ageDays: wholeDays(survey.now - (bundle ? newestIn(bundle) : changedAt(spec))) };
    })
    .sort((a, b) => b.ageDays - a.ageDays || byPath(a, b));
  const between = (after: number, upTo: number): AgedSpec[] =>
    aged.filter(({ ageDays }) => ageDays > after && ageDays <= upTo);
  return {
    buckets: {
      fresh: between(-1, 7),
      aging: between(7, 30),
      stale: between(30, 90),
      ancient: between(90, Number.POSITIVE_INFINITY),
    },
  };
}
